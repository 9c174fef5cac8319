import type { Decoded } from "../encoded/decoded.js";
import { type Mark, strip } from "./strip.js";

/** The escape character: raw, inside JSON, or as `cat -v` shows it. */
export const ESCAPE = String.raw`(?:\x1b|\\u001[bB]|\^\[)`;

/** Sets a colour, clears the rest of the line as `grep` does, or resets the character set as `tput` does. */
const COLOUR = String.raw`${ESCAPE}(?:\[[\d;:]{0,40}[mK]|\(B)`;
const LINE_END = String.raw`\$(?=\r?\n|\\n|$)`;

const COLOURS = new RegExp(COLOUR, "g");
const COLOURS_AND_CAT_MARKS = new RegExp(String.raw`${COLOUR}|\^I|(?:\^M)?${LINE_END}`, "g");
/** A password may end in `$`, so it takes two such lines in a row, or a carriage return, to tell `cat -A`. */
const CAT_LINES = new RegExp(String.raw`\$(?:\r?\n[^\n]{0,1000}?|\\n[^\n\\]{0,1000}?)${LINE_END}`);

/** The text without colour codes and the marks of `cat -A`, if it has any. */
export function withoutTerminalMarks(text: string): Decoded | undefined {
  const hasDollar = text.includes("$");
  const isCat = hasDollar && (text.includes("^M$") || CAT_LINES.test(text));
  const mayHaveColour = text.includes("\x1b") || text.includes("\\u001") || text.includes("^[[");
  if (!isCat && !mayHaveColour) return undefined;
  return strip(text, marksIn(text, isCat ? COLOURS_AND_CAT_MARKS : COLOURS));
}

function* marksIn(text: string, pattern: RegExp): Generator<Mark> {
  for (const { 0: mark, index } of text.matchAll(pattern))
    yield [index, index + mark.length, mark === "^I" ? "\t" : ""];
}
