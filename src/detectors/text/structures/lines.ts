import { exert } from "../../../util/effort.js";
import { codeAt } from "../chars.js";

/** A piece of a text, such as a line or a cell, and where it starts. */
export interface Piece {
  readonly start: number;
  readonly text: string;
}

const BACKSLASH = 92;

/** The lines from `start` on, without their ends. Inside a JSON string, `\n` ends a line and a quote ends the last. */
export function* linesFrom(text: string, start: number, isInJson = false): Generator<Piece> {
  const breaks = isInJson ? /\\.|["\n]/g : /\n/g;
  let from = start;
  breaks.lastIndex = start;
  while (from < text.length) {
    exert(2);
    const match = breaks.exec(text);
    const mark = match?.[0] ?? "";
    const index = match?.index ?? text.length;
    if (codeAt(mark, 0) === BACKSLASH && mark !== "\\n") continue;
    yield { start: from, text: text.slice(from, index).replace(isInJson ? /\\r$/ : /\r$/, "") };
    if (isInJson && mark !== "\\n") return;
    from = index + mark.length;
  }
}

/** The piece without the space around it, and without a pair of quotes or Markdown's marks. */
export function unwrapped({ start, text }: Piece): Piece {
  const trimmed = text.trim();
  const mark = /^(?:\\?"|['`]|\*\*)/.exec(trimmed)?.[0] ?? "";
  const width = trimmed.length >= 2 * mark.length && trimmed.endsWith(mark) ? mark.length : 0;
  return { start: start + text.indexOf(trimmed) + width, text: trimmed.slice(width, trimmed.length - width) };
}
