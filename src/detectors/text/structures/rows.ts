import type { Span } from "../../finding.js";
import { endOf } from "../chars.js";
import type { Matches } from "../matches.js";
import { readLabel } from "../secrets/labels.js";
import type { KeywordRule } from "../types.js";
import { cellsInJson } from "./named-cells.js";
import { judgeCell } from "./table-cells.js";

const ROW_LISTS = ["rows", "values", "data", "data_array", "records", "results"];

/** Finds the secrets in JSON that gives a table as a list of columns and a list of rows. */
export const ROWS_KEYWORD_RULE: KeywordRule = {
  keywords: [...ROW_LISTS.flatMap((list) => [`"${list}"`, `"${list}\\"`]), '[["', '[[\\"'],
  inspect: inspectRows,
};

const LIST_OF_LISTS = /(?<=(?:^|\n|\\n|")\[\[\\?")\w|: ?\[(?:\s|\\[rn]){0,80}\[/y;

/** The columns may come after the rows, so the first list of rows has the whole text read, once. */
function inspectRows(text: string, keyword: Span, found: Matches): number {
  if (endOf(LIST_OF_LISTS, text, keyword.end) === -1) return 0;
  for (const [column, cell] of cellsInJson(text, (name) => readLabel(name) !== undefined))
    judgeCell(column, cell, found);
  return text.length;
}
