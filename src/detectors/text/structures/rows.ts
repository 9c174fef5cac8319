import { getOrMake } from "../../../util/lazy.js";
import type { Span } from "../../finding.js";
import { endOf } from "../chars.js";
import type { Matches } from "../matches.js";
import type { KeywordRule } from "../types.js";
import { jsonFields } from "./json-fields.js";
import { NAME_FIELD, VALUE_FIELD } from "./pairs.js";
import { judgeCell } from "./table-cells.js";

/** One string of structured data, and its path, such as `rows[0][2]`. */
interface Member {
  readonly name: string;
  readonly text: string;
  /** An object's key has the same path as its value. */
  readonly isKey?: boolean;
}

const ROW_LISTS = ["rows", "values", "data", "data_array", "records", "results"];

/** Finds the secrets in JSON that gives a table as a list of columns and a list of rows. */
export const ROWS_KEYWORD_RULE: KeywordRule = {
  keywords: [...ROW_LISTS.flatMap((list) => [`"${list}"`, `"${list}\\"`]), '[["', '[[\\"'],
  inspect: inspectRows,
};

const LIST_OF_LISTS = /(?<=(?:^|\n|\\n|")\[\[\\?")\w|: ?\[(?:\s|\\[rn]){0,80}\[/y;
const CELL = /\[(\d{1,9})\]\[(\d{1,4})\]$/;
const COLUMN = /(?:columns?|cols|fields|headers?|column_?names|rowType)\[(\d{1,4})\](?:\.(?:column_?)?name)?$/i;

/** Each cell of a list of rows, with the name of its column. Without a list of columns, the first row names them. */
export function* namedCells<Cell extends Member>(members: readonly Cell[]): Generator<[string, Cell]> {
  const columnsByOwner = new Map<string, string[]>();
  for (const { name, text, isKey } of members) {
    const column = isKey ? null : COLUMN.exec(name);
    if (column) getOrMake(columnsByOwner, ownerOf(name.slice(0, column.index)), () => [])[Number(column[1])] = text;
  }
  const [onlyColumns] = columnsByOwner.size === 1 ? columnsByOwner.values() : [];
  const firstRows = new Map<string, string[]>();
  let rowName = "";
  for (const member of members) {
    const cell = CELL.exec(member.name);
    if (cell === null) continue;
    const list = member.name.slice(0, cell.index);
    const columns = columnsByOwner.get(ownerOf(list)) ?? onlyColumns;
    if (columns === undefined && cell[1] === "0") {
      getOrMake(firstRows, list, () => [])[Number(cell[2])] = member.text;
      continue;
    }
    const column = (columns ?? firstRows.get(list))?.[Number(cell[2])] ?? "";
    if (NAME_FIELD.test(column)) rowName = member.text;
    yield [VALUE_FIELD.test(column) ? rowName : column, member];
  }
}

/** The strings of any JSON in a text, as `namedCells` takes them. */
export function jsonMembers(text: string): (Member & { readonly start: number })[] {
  const fields = jsonFields(text, (inner) => inner.includes("["));
  return Array.from(fields, ({ path = "", value }) => ({ name: path, ...value }));
}

/** The columns may come after the rows, so the first list of rows has the whole text read, once. */
function inspectRows(text: string, keyword: Span, found: Matches): number {
  if (endOf(LIST_OF_LISTS, text, keyword.end) === -1) return 0;
  for (const [column, cell] of namedCells(jsonMembers(text))) judgeCell(column, cell, found);
  return text.length;
}

function ownerOf(path: string): string {
  return path.slice(0, path.lastIndexOf(".") + 1);
}
