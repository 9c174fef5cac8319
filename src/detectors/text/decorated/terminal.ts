import { endOf } from "../chars.js";
import type { Decoded } from "../encoded/decoded.js";
import { type Mark, strip } from "./strip.js";

/** The escape character: raw, inside JSON, or as `cat -v` shows it. */
export const ESCAPE = String.raw`(?:\x1b|\\u001[bB]|\^\[)`;

/** Sets a colour, clears the rest of the line as `grep` does, or resets the character set as `tput` does. */
const COLOUR = String.raw`${ESCAPE}(?:\[[\d;:]{0,40}[mK]|\(B)`;
const LINE_END = String.raw`\$(?=\r?\n|\\n|$)`;
/** UTF-16 that is read as UTF-8 has a NUL beside each character. A lone one parts two values, as in `env -0`. */
const NUL = String.raw`(?:\0|\\u0000)`;
const CHARACTER = String.raw`(?:[^\0]|\\[nrt"\\])`;
const PADDING = `${NUL}(?:(?=${CHARACTER}${NUL})|(?<=${NUL}${CHARACTER}${NUL}))`;

const COLOURS = new RegExp(`${COLOUR}|${PADDING}`, "g");
const COLOURS_AND_CAT_MARKS = new RegExp(String.raw`${COLOUR}|${PADDING}|\^I|(?:\^M)?${LINE_END}`, "g");
/** A password may end in `$`, so it takes two such lines in a row, or a carriage return, to tell `cat -A`. */
const CAT_LINES = new RegExp(String.raw`(?<=\^M)\$|\$(?:\r?\n[^\n]{0,1000}?|\\n[^\n\\]{0,1000}?)${LINE_END}`, "y");

/** The text without colour codes, the padding of UTF-16 and the marks of `cat -A`, if it has any. */
export function withoutTerminalMarks(text: string): Decoded | undefined {
  const isCat = hasCatMarks(text);
  if (!isCat && !mayHaveControls(text)) return undefined;
  return strip(text, marksIn(text, isCat ? COLOURS_AND_CAT_MARKS : COLOURS));
}

function mayHaveControls(text: string): boolean {
  if (text.includes("\x1b") || text.includes("\0") || text.includes("^[[")) return true;
  return text.includes("\\u00") && /\\u001[bB]|\\u0000.\\u0000/.test(text);
}

/** `indexOf` finds a character many times faster than a pattern does. */
function hasCatMarks(text: string): boolean {
  for (let at = text.indexOf("$"); at !== -1; at = text.indexOf("$", at + 1)) {
    const isLast = "\r\n\\".includes(text.charAt(at + 1));
    if (isLast && endOf(CAT_LINES, text, at) !== -1) return true;
  }
  return false;
}

function* marksIn(text: string, pattern: RegExp): Generator<Mark> {
  for (const { 0: mark, index } of text.matchAll(pattern))
    yield [index, index + mark.length, mark === "^I" ? "\t" : ""];
}
