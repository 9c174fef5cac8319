import type { Decoded } from "../../detectors/text/encoded/decoded.js";
import { Unescaper } from "../../detectors/text/encoded/unescaper.js";

const PERCENT = /%[0-7][\da-f]|%[c-f][\da-f](?:%[89ab][\da-f]){1,3}/;
const BACKSLASH = /\\(?:u[\da-f]{4}|[nrt_]|[^\w\s])/;
// The base64 and xxd commands break their output into lines of 60 characters or more.
const WRAP = /\r\n(?<=[a-z\d+/]{60}\r\n)|\n(?<=[a-z\d+/]{60}\n)/;
// `grep --color` marks its match even in the middle of a value.
const COLOUR = String.raw`\x1b\[[\d;]{0,20}[mK]`;
// UTF-16 that is read as UTF-8 has one after each letter.
const PADDING = String.raw`\0`;
const ESCAPE = new RegExp(`${PERCENT.source}|${BACKSLASH.source}|${WRAP.source}|${COLOUR}|${PADDING}`, "gi");

/** Decodes each segment that holds escapes, with `margin` characters on either side. Text without any yields nothing. */
export function* unescapedSegments(text: string, margin: number): Generator<Decoded> {
  // Most texts are short and have none, and `matchAll` first copies its pattern.
  if (text.search(ESCAPE) === -1) return;
  let segment: Unescaper | undefined;
  for (const { 0: escaped, index } of text.matchAll(ESCAPE)) {
    if (segment && index - segment.end > 2 * margin) {
      yield segment.finish(segment.end + margin);
      segment = undefined;
    }
    segment ??= new Unescaper(text, Math.max(0, index - margin));
    segment.undo(escaped, index);
  }
  if (segment) yield segment.finish(segment.end + margin);
}
