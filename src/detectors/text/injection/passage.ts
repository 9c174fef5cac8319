import { isEscapedSpace } from "../chars.js";
import { foldAt, INVISIBLE, SPACE, spell } from "../fold.js";

/** A piece of text as a model would read it: folded to lower-case ASCII, with one space between words. */
export interface Passage {
  readonly text: string;
  /** Where each character came from. It is overwritten by the next passage. */
  readonly origins: Int32Array;
}

const CAPACITY = 1024;
const bytes = Buffer.alloc(CAPACITY);
const origins = new Int32Array(CAPACITY);

/** Signs that can stand between words without changing what is said: emphasis, comment and quote marks, and `+`. */
const GAPS = new Uint8Array(128);
for (const sign of " *_`#+") GAPS[sign.charCodeAt(0)] = 1;

/** Reads up to `before` and `after` visible characters around `at`. Padding between them, however long, is free. */
export function readPassage(text: string, at: number, before: number, after: number): Passage {
  let start = at;
  let length = 0;
  for (let seen = 0; start > 0 && seen < before; ) {
    const symbol = symbolAt(text, --start);
    if (symbol > SPACE) seen++;
  }

  let isLineStart = false;
  for (let index = start, left = after; index < text.length && left > 0 && length < CAPACITY - 32; index++) {
    let symbol = symbolAt(text, index);
    if (symbol === INVISIBLE) continue;
    if (symbol === SPACE) isLineStart ||= text[index] === "\n" || text[index] === "n";
    else if (isLineStart && (symbol === 47 || symbol === 62)) symbol = SPACE;
    else isLineStart = false;
    if (symbol === SPACE && bytes[length - 1] === SPACE) continue;
    if (symbol !== SPACE && index >= at) left--;

    const code = text.charCodeAt(index);
    if (code >= 0xfb00 && code <= 0xfb06) {
      const count = bytes.write(spell(code), length, "latin1");
      origins.fill(index, length, length + count);
      length += count;
    } else {
      bytes[length] = symbol;
      origins[length++] = index;
    }
  }
  origins[length] = text.length;
  return { text: bytes.toString("latin1", 0, length).toLowerCase(), origins };
}

function symbolAt(text: string, index: number): number {
  const symbol = foldAt(text, index);
  if (GAPS[symbol] === 1 || isEscapedSpace(text, symbol === 92 ? index + 1 : index)) return SPACE;
  return symbol;
}
