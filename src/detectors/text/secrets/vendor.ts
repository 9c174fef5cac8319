import { codeAt, endOf, startsWord } from "../chars.js";
import type { KeywordRule, SecretFormat } from "../types.js";
import { isMarkedAsDummy } from "./dummy.js";
import { looksRandom } from "./randomness.js";

/** How far before its keyword a secret can start. */
const MAX_LEAD = 160;

const BLOB_CONTEXT = 48;

/** Tries a vendor's pattern at each place, in the word around its keyword, where a secret could start. */
export function compileFormat(format: SecretFormat): KeywordRule {
  let pattern: RegExp | undefined;
  const isPrefix = format.keywords.every((keyword) => format.pattern.source.startsWith(keyword));
  return {
    keywords: format.keywords,
    inspect(text, keyword, found, checked) {
      if (isPrefix && !startsWord(text, keyword.start)) return checked;
      if (!format.keywords.some((exact) => text.startsWith(exact, keyword.start))) return checked;
      pattern ??= new RegExp(`(?:${format.pattern.source})(?![A-Za-z0-9])`, "y");
      const first = isPrefix ? keyword.start : wordStart(text, keyword.start, checked);
      for (let start = first; start <= keyword.start; start++) {
        if (!startsWord(text, start)) continue;
        const end = endOf(pattern, text, start);
        if (end < keyword.end) continue;
        const value = text.slice(start, end);
        if (!isMarkedAsDummy(value) && !isInBlob(text, start, end)) found.addSecret(format, start, end, value);
        return end;
      }
      return keyword.start + 1;
    },
  };
}

function wordStart(text: string, from: number, checked: number): number {
  const limit = Math.max(checked, from - MAX_LEAD);
  let start = from;
  while (start > limit && codeAt(text, start - 1) > 34) start--;
  return start;
}

/** In megabytes of base64, a prefix and a tail of the right length turn up by chance between two signs. */
function isInBlob(text: string, start: number, end: number): boolean {
  if (start < BLOB_CONTEXT) return false;
  const isBase64 = /^(?:[A-Za-z\d+/]+|[\w-]+)$/.test(text.slice(start - BLOB_CONTEXT, end));
  return isBase64 && looksRandom(text.slice(start - BLOB_CONTEXT, start));
}
