import { codeAt } from "../chars.js";
import { SPACE } from "../fold.js";
import type { Decoded } from "./decoded.js";

/** Every byte that can end a character: `%0A` or the `%A9` of `%C3%A9` is all that may stand before a key. */
const PERCENT_ESCAPES = Array.from({ length: 0xc0 }, (_, byte) => `%${byte.toString(16).padStart(2, "0")}`);
const BYTE_ESCAPES = Array.from({ length: 8 }, (_, digit) => `\\x${digit}`);

/** `\u20`, `\ufe` and `\udb40` are how writers of ASCII-only JSON spell most invisible characters. */
export const ESCAPE_KEYWORDS = [...PERCENT_ESCAPES, ...BYTE_ESCAPES, "\\u00", "\\u20", "\\ufe", "\\udb40", ":\\/"];

// Tag characters count only in a run longer than a flag's, since Unicode tables in source code are full of short ones.
const ESCAPE =
  /%[0-7][\da-f]|\\x[\da-f]{2}|\\u(?!db40)[\da-f]{4}|(?:\\udb40\\ud[cd][\da-f]{2}){8,64}|(?:%[89a-f][\da-f]){1,96}|\\\//gi;

const QUOTE = 34;

/** Decodes the URL, form body or JSON string around an escape, and says where that ends. */
export function decodeEscapes(source: string, at: number): Decoded & { readonly end: number } {
  const lowest = source.startsWith("\\u", at) ? SPACE : SPACE + 1;
  let start = at;
  let end = at + 1;
  while (start > 0 && isInside(codeAt(source, start - 1), lowest)) start--;
  while (end < source.length && isInside(codeAt(source, end), lowest)) end++;

  // For each escape: where its character ends in the decoded text, and how far that text has fallen behind by then.
  const ends: number[] = [];
  const lags: number[] = [];
  const encoded = source.slice(start, end);
  let text = "";
  let copied = 0;
  for (let match = ESCAPE.exec(encoded); match !== null; match = ESCAPE.exec(encoded)) {
    text += encoded.slice(copied, match.index) + decodeEscape(match[0]);
    copied = ESCAPE.lastIndex;
    ends.push(text.length);
    lags.push(copied - text.length);
  }
  text += encoded.slice(copied);
  const toSource = (index: number): number => start + index + (lags[countUpTo(ends, index) - 1] ?? 0);
  return { text, end, locate: (span) => ({ start: toSource(span.start), end: toSource(span.end) }) };
}

function isInside(code: number, lowest: number): boolean {
  return code >= lowest && code !== QUOTE;
}

function decodeEscape(escaped: string): string {
  if (escaped === "\\/") return "/";
  const isPercent = escaped[0] === "%";
  if (!isPercent && escaped.length > 6) return JSON.parse(`"${escaped.toLowerCase()}"`);
  if (isPercent && escaped.length > 3) return Buffer.from(escaped.replaceAll("%", ""), "hex").toString();
  return String.fromCharCode(Number.parseInt(escaped.slice(isPercent ? 1 : 2), 16));
}

function countUpTo(sorted: readonly number[], limit: number): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] as number) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
