import { linesFrom, type Piece, unwrapped } from "./lines.js";

export interface Table {
  readonly columns: readonly string[];
  /** Read lazily, up to the first line that does not fit. */
  readonly rows: Iterable<readonly Piece[]>;
}

type Split = (line: Piece) => Piece[] | undefined;

const MAX_ROW = 16_384;
const BARS = /[|\u2502\u2503\u2551]/;
const COLUMN_NAME = /^(?:[\w#(][\w .()/#-]{0,63})?$/;
/** A border, or the line under a header. */
const RULE = /^[ |+:=\u2500-\u257f-]+$/;
/** Space after a comma means code or prose, not CSV. */
const DELIMITERS = [BARS, /\t|\\t/, /,(?! )/, /;(?! )/];

/** Reads the table whose header starts at `start`: a grid, Markdown, CSV, or columns that are padded with spaces. */
export function readTable(text: string, start: number, isInJson: boolean): Table | undefined {
  const [header, second] = linesFrom(text, start, isInJson);
  if (header === undefined || second === undefined) return undefined;
  const delimiter = DELIMITERS.find((candidate) => candidate.test(header.text));
  const split = delimiter ? splitAt(delimiter) : splitAligned(header.text, second.text);
  const columns = split?.(header)?.map((cell) => cell.text);
  if (!split || !columns?.every((name) => COLUMN_NAME.test(name))) return undefined;
  return { columns, rows: rowsOf(linesFrom(text, second.start, isInJson), split, columns.length) };
}

function* rowsOf(lines: Iterable<Piece>, split: Split, width: number): Generator<Piece[]> {
  for (const line of lines) {
    if (line.text.trim() === "") return;
    if (line.text.length > MAX_ROW || RULE.test(line.text)) continue;
    const cells = split(line);
    if (cells === undefined || cells.length < width) return;
    // A cell that holds the delimiter shifts the rest of its row, but the table goes on.
    if (cells.length === width) yield cells;
  }
}

function splitAt(delimiter: RegExp): Split {
  const boundary = new RegExp(delimiter === BARS ? BARS.source : `"[^"]{0,1024}"|${delimiter.source}`, "g");
  return ({ start, text }) => {
    const cells: Piece[] = [];
    let from = 0;
    for (const { 0: mark, index } of text.matchAll(boundary)) {
      if (mark[0] === '"') continue;
      cells.push(unwrapped({ start: start + from, text: text.slice(from, index) }));
      from = index + mark.length;
    }
    return [...cells, unwrapped({ start: start + from, text: text.slice(from) })];
  };
}

/** The dashes under a header show where its columns start. Without them, it takes two spaces to part two columns. */
function splitAligned(header: string, second: string): Split | undefined {
  const isRuled = second.length <= MAX_ROW && second.trim() !== "" && RULE.test(second);
  const marks = isRuled ? second.matchAll(/(?<!\S)\S/g) : header.matchAll(/(?<=^ ?| {2})\S/g);
  const offsets = Array.from(marks, ({ index }) => index);
  if (!isRuled && offsets.length < 2) return undefined;
  return ({ start, text }) => {
    if (!isRuled && offsets.some((offset) => offset > 0 && (text[offset - 1] ?? " ") !== " ")) return undefined;
    return offsets.map((offset, column) => {
      const cell = unwrapped({ start: start + offset, text: text.slice(offset, offsets[column + 1]) });
      // A number that is aligned to the right reaches into the column before it.
      return { start: cell.start, text: cell.text.split("  ", 1)[0] as string };
    });
  };
}
