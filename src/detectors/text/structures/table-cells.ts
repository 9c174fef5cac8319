import type { Span } from "../../finding.js";
import type { Rule } from "../../rule.js";
import { endOf, matchAt } from "../chars.js";
import type { Matches } from "../matches.js";
import { addJudged, judgeValue } from "../secrets/judge.js";
import { LABEL_KEYWORDS, readLabel } from "../secrets/labels.js";
import { MAX_TOKEN } from "../secrets/value.js";
import type { KeywordRule } from "../types.js";
import type { Piece } from "./lines.js";
import { NAME_FIELD, VALUE_FIELD } from "./pairs.js";
import { readTable } from "./table.js";

export const TABLE_SECRET: Rule & KeywordRule = {
  id: "table_secret",
  why: "A table holds a random-looking value in the column or the row of a credential.",
  examples: {
    match: [
      " id | api_key | plan\n----+---------+------\n  7 | {alnum:32} | team",
      "login,password\nmaria,{alnum:24}",
      "Name       Scope Value\n----       ----- -----\nMAIL_TOKEN User  {alnum:32}",
    ],
    pass: [
      " id | password_hash\n----+--------------\n  7 | {hex:64}",
      "| Name | Value |\n|---|---|\n| GIT_COMMIT | {hex:40} |",
    ],
  },
  keywords: [...LABEL_KEYWORDS, "value"],
  inspect: inspectHeader,
};

const BAR = String.raw`[|\u2502\u2503\u2551]`;
const HEADER_CHARACTER = String.raw`[\w \t|\u2502\u2503\u2551,;"\x60*.()/#-]`;
/** The rest of a name, and the rest of its line, which holds only names. These cheap tests turn away code and prose. */
const NAME_END = new RegExp(
  String.raw`\w{0,16}\b(?:["\x60]|\*\*)?(?: ?${BAR}|\t|\\[trn]|[,;]["\w]| {2}| ?\r?\n| [\w ]{1,100}(?:${BAR}|(?<= ) |\r?\n ?-|\\[rn]))`,
  "y",
);
const HEADER_END = new RegExp(String.raw`(?:${HEADER_CHARACTER}|\\t){0,1000}`, "y");
const HEADER_START = new RegExp(String.raw`(?<=(?:^|\n)(${HEADER_CHARACTER}{0,1000}))`, "y");
const HEADER_START_IN_JSON = /(?<=(?:\\n|")((?:[^"\n\\]|\\t){0,1000}))/y;
/** What most often follows a keyword in code, and never in a header. Looking at it spares a pattern. */
const IN_CODE = ":.()[]<>?=";

function inspectHeader(text: string, keyword: Span, found: Matches): number {
  if (IN_CODE.includes(text.charAt(keyword.end)) || endOf(NAME_END, text, keyword.end) === -1) return 0;
  let checked = endOf(HEADER_END, text, keyword.end);
  const isInJson = text.startsWith("\\n", checked) || text.startsWith("\\r", checked);
  if (!isInJson && text[checked] !== "\n" && text[checked] !== "\r") return checked;
  const before = matchAt(isInJson ? HEADER_START_IN_JSON : HEADER_START, text, keyword.start)?.[1];
  const table = before === undefined ? undefined : readTable(text, keyword.start - before.length, isInJson);
  if (table === undefined) return checked;

  const { columns, rows } = table;
  const labelled = columns.flatMap((name, column) => (readLabel(name) ? [column] : []));
  const nameColumn = columns.findIndex((name) => NAME_FIELD.test(name));
  const valueColumn = nameColumn === -1 ? -1 : columns.findIndex((name) => VALUE_FIELD.test(name));
  if (labelled.length === 0 && valueColumn === -1) return checked;
  for (const cells of rows) {
    for (const column of labelled) judgeCell(columns[column] as string, cells[column] as Piece, found);
    if (valueColumn !== -1) judgeCell((cells[nameColumn] as Piece).text, cells[valueColumn] as Piece, found);
    checked = (cells[0] as Piece).start;
  }
  return checked;
}

/** A column headed `secret` or `token` often lists names, so only under a password may a value be a chosen one. */
export function judgeCell(name: string, { start, text }: Piece, found: Matches): void {
  const label = readLabel(name);
  if (label === undefined || text.length > MAX_TOKEN) return;
  found.addName(start, name);
  const mayBeChosen = (label === "password" && !/^pass$/i.test(name)) || name.includes("_");
  addJudged(judgeValue(text, label, mayBeChosen ? "quoted" : "loose"), TABLE_SECRET, start, text, found);
}
