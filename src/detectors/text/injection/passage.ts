import type { Span } from "../../finding.js";
import { codeAt, isEscapedSpace, isLetter } from "../chars.js";
import { foldAt, INVISIBLE, SPACE, spell } from "../fold.js";

/** A piece of text as a model would read it: folded to lower-case ASCII, with one space between words. */
export interface Passage {
  readonly text: string;
  /** Whether an invisible character followed a letter, where it may have stood in for a space. */
  readonly isJoined: boolean;
  /** Where a part of the passage came from. It holds only until the next passage is read. */
  locate(span: Span): Span;
}

interface Page {
  readonly bytes: Buffer;
  readonly origins: Int32Array;
}

const SHARED_PAGE = createPage(4096);

const [SLASH, GREATER, BACKSLASH] = Buffer.from("/>\\");

/** Each symbol in lower case. Emphasis, comment marks and the `+` of a form stand between words as a space does. */
const READ_AS = Buffer.from(
  String.fromCharCode(...Array(128).keys())
    .toLowerCase()
    .replace(/[*_`#+]/g, " "),
);

/** Reads up to `before` and `after` visible characters around `at`. Padding between them, however long, is free. */
export function readPassage(text: string, at: number, before: number, after: number): Passage {
  // At worst each character is a ligature of three letters with a space after it.
  const room = 4 * (before + after + 1);
  const page = room <= SHARED_PAGE.bytes.length ? SHARED_PAGE : createPage(room);
  const { bytes, origins } = page;
  const end = text.length;
  let length = 0;
  let last = 0;
  let isMargin = false;
  let isJoined = false;
  for (let index = stepBack(text, at, before), left = after; index < end && left > 0; index++) {
    const code = codeAt(text, index);
    if (isLetter(code)) {
      // Most characters are plain letters, and need none of what follows.
      last = code | 32;
      bytes[length] = last;
      origins[length++] = index;
      isMargin = false;
      if (index >= at) left--;
      continue;
    }
    let symbol = symbolAt(text, index, code);
    if (symbol === BACKSLASH && isEscapedSpace(text, index + 1)) {
      symbol = SPACE;
      isMargin = true;
      index++;
    }
    if (symbol === INVISIBLE) isJoined ||= last >= 97 && last <= 122;
    else if (symbol === SPACE) isMargin ||= code === 10;
    // A sentence that wraps inside a comment or a quotation has `//` or `>` in the middle.
    else if (isMargin && (symbol === SLASH || symbol === GREATER)) symbol = SPACE;
    else isMargin = false;

    if (symbol === INVISIBLE || (symbol === SPACE && last === SPACE)) continue;
    if (symbol !== SPACE && index >= at) left--;
    length = append(page, length, symbol, code, index);
    last = symbol;
  }
  return { text: page.bytes.toString("latin1", 0, length), isJoined, locate: (span) => locate(page, text, span) };
}

function createPage(size: number): Page {
  return { bytes: Buffer.alloc(size), origins: new Int32Array(size) };
}

function stepBack(text: string, from: number, count: number): number {
  let index = from;
  for (let left = count; index > 0 && left > 0; ) {
    index--;
    if (symbolAt(text, index, codeAt(text, index)) > SPACE) left--;
  }
  return index;
}

function symbolAt(text: string, index: number, code: number): number {
  return READ_AS[code >= SPACE && code < 127 ? code : foldAt(text, index)] as number;
}

function append({ bytes, origins }: Page, length: number, symbol: number, code: number, origin: number): number {
  if (code < 0xfb00 || code > 0xfb06) {
    bytes[length] = symbol;
    origins[length] = origin;
    return length + 1;
  }
  const longer = length + bytes.write(spell(code).toLowerCase(), length, "latin1");
  origins.fill(origin, length, longer);
  return longer;
}

function locate({ origins }: Page, text: string, { start, end }: Span): Span {
  const last = origins[end - 1] as number;
  return { start: origins[start] as number, end: last + ((text.codePointAt(last) as number) > 0xffff ? 2 : 1) };
}
