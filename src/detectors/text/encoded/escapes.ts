import { codeAt } from "../chars.js";
import { SPACE } from "../fold.js";
import type { Decoded } from "./decoded.js";
import { Unescaper } from "./unescaper.js";

/** The escapes that can stand right before a key: an ASCII byte such as `%0A`, or a last UTF-8 byte such as `%A9`. */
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

  const encoded = source.slice(start, end);
  const segment = new Unescaper(source, start);
  for (const match of encoded.matchAll(ESCAPE)) {
    segment.undo(match[0], start + match.index);
  }
  return segment.finish(end);
}

function isInside(code: number, lowest: number): boolean {
  return code >= lowest && code !== QUOTE;
}
