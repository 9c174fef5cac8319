import { readsAsJson } from "../quoting.js";

/** A value, and the name that it stands under. */
export interface LabelledValue {
  readonly name: string;
  readonly value: string;
}

/** `NAME=value`, `name: value` and `"name": "value"`, as dotenv, INI, YAML and JSON write them. */
const ASSIGNMENT =
  /(?<![^\s"'{,:;])([\w.-]{2,64})["']?[ \t]{0,8}(?:=[ \t]{0,8}|:[ \t]{1,8}|:(?=["']))(?:"((?:[^"\\\n]|\\.){0,1024})"|'([^'\n]{0,1024})'|([^\s"']\S*))/g;

/** A line of its own, whose unquoted value has spaces in it. */
const SPACED_SETTING =
  /^[ \t-]{0,40}([\w.-]{2,64})(?: ?=|:) {0,8}([^\s"'#]{1,128}(?: [^\s#=]{1,64}){1,24})(?: {1,40}#|\r?$)/gm;

const DELIMITERS = ["|", "\u2502", "\t", ",", ";"];
const COLUMN_NAME = /^[\w .-]{0,64}$/;

/** How far down a table's header may stand, below a title or a border. */
const HEADER_LINES = 5;

export function* assignmentsIn(text: string): Generator<LabelledValue> {
  for (const [, name = "", doubleQuoted, singleQuoted, bare] of text.matchAll(ASSIGNMENT)) {
    const unescaped = doubleQuoted?.replace(/\\(["\\])/g, "$1");
    yield { name, value: unescaped ?? singleQuoted ?? (bare ?? "").replace(/[,;]$/, "") };
  }
}

/** The settings of which `assignmentsIn` gives only the first word. */
export function* settingsIn(text: string): Generator<LabelledValue> {
  for (const [, name = "", value = ""] of text.matchAll(SPACED_SETTING)) yield { name, value };
}

/** The cells of the wanted columns in CSV, in a Markdown table or in a database client's grid. */
export function* cellsIn(text: string, isWanted: (column: string) => boolean): Generator<LabelledValue> {
  for (const [row, line] of text.split("\n", HEADER_LINES).entries()) {
    const delimiter = DELIMITERS.find((candidate) => line.includes(candidate));
    if (delimiter === undefined || line.length > 4096) continue;
    const names = splitRow(line, delimiter);
    const columns = names.flatMap((name, index) => (isWanted(name) ? [{ name, index }] : []));
    if (columns.length === 0 || !names.every((name) => COLUMN_NAME.test(name))) continue;
    for (const record of text.split("\n").slice(row + 1)) {
      const cells = splitRow(record, delimiter);
      if (cells.length !== names.length) continue;
      for (const { name, index } of columns) yield { name, value: cells[index] as string };
    }
    return;
  }
}

/** Servers often print their result as JSON, where a file's lines run together. */
export function unwrapJson(text: string): string {
  if (!readsAsJson(text)) return text;
  return text.replace(/\\([nrt"/\\])/g, (_, escaped: string) => (/[nrt]/.test(escaped) ? "\n" : escaped));
}

/** A delimiter between double quotes belongs to its cell. */
function splitRow(line: string, delimiter: string): string[] {
  const masked = line.replace(/"[^"]*"/g, (quoted) => quoted.slice(1, -1).replaceAll(delimiter, "\0"));
  return masked.split(delimiter).map((cell) => cell.replaceAll("\0", delimiter).trim());
}
