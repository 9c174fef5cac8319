import { codeAt } from "../chars.js";
import type { Decoded } from "./decoded.js";

const PRINTABLE_CODES = Array.from({ length: 95 }, (_, index) => (32 + index).toString(16));

/** Percent escapes of printable characters, and the JSON escapes that some writers use for them. */
export const ESCAPE_KEYWORDS = [...PRINTABLE_CODES.map((code) => `%${code}`), "\\u00", ":\\/"];

const ESCAPE = /%([0-7][\da-f])|\\u([\da-f]{4})|(?:%[89a-f][\da-f]){1,96}|\\\//gi;

/** Decodes the word around an escape, such as a URL or a form body, and says where that word ends. */
export function decodeEscapes(source: string, at: number): Decoded & { readonly end: number } {
  let start = at;
  let end = at + 1;
  while (start > 0 && !endsWord(codeAt(source, start - 1))) start--;
  while (end < source.length && !endsWord(codeAt(source, end))) end++;

  // For each escape: where its character ends in the decoded text, and how far that text has fallen behind by then.
  const ends: number[] = [];
  const lags: number[] = [];
  let lag = 0;
  const text = source.slice(start, end).replace(ESCAPE, (escaped, byte, unit, offset: number) => {
    const plain = decodeEscape(escaped, byte ?? unit);
    lag += escaped.length - plain.length;
    ends.push(offset + escaped.length - lag);
    lags.push(lag);
    return plain;
  });
  const toSource = (index: number): number => start + index + (lags[countUpTo(ends, index) - 1] ?? 0);
  return { text, end, locate: (span) => ({ start: toSource(span.start), end: toSource(span.end) }) };
}

function endsWord(code: number): boolean {
  return code <= 32 || code === 34;
}

function decodeEscape(escaped: string, hex: string | undefined): string {
  if (hex !== undefined) return String.fromCharCode(Number.parseInt(hex, 16));
  return escaped === "\\/" ? "/" : Buffer.from(escaped.replaceAll("%", ""), "hex").toString();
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
