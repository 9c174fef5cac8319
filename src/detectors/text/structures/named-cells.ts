import { getOrMake } from "../../../util/lazy.js";
import { jsonFields } from "./json-fields.js";
import type { Piece } from "./lines.js";
import type { Place } from "./mapping.js";
import { NAME_FIELD, VALUE_FIELD } from "./pairs.js";

/** The strings of structured data. They are gone through twice, since the columns may come after the rows. */
interface Strings<Member extends Place> {
  all(): Iterable<Member>;
  textOf(member: Member): string;
}

/** A place in a list. */
interface Item {
  readonly parent: Place;
  readonly step: number;
}

const COLUMN_LIST = /(?:columns?|cols|fields|headers?|column_?names|rowType)$/i;
const COLUMN_NAME = /^(?:column_?)?name$/i;
/** A form flattens its lists into keys such as `rows[0][2]` and `columns[2].name`. */
const FLAT_KEY = /^(.{0,300})(?:\[(\d{1,9})\]|(?<=\])\.(\w{1,20}))$/s;
const MAX_COLUMNS = 10_000;
const MAX_STEPS = 64;
const MAX_KEY = 300;

/** The cells of any list of rows in a text's JSON, if their names are wanted. */
export function* cellsInJson(text: string, isWanted: (name: string) => boolean): Generator<[string, Piece]> {
  const all = () => jsonFields(text, (inner) => inner.includes("["));
  for (const [name, { value }] of namedCells({ all, textOf: ({ value }) => value.text }, isWanted)) yield [name, value];
}

/** Each cell of a list of rows, with the name of its column. Without a list of columns, the first row names them. */
export function* namedCells<Member extends Place>(
  strings: Strings<Member>,
  isWanted: (name: string) => boolean,
): Generator<[string, Member]> {
  const columnsByOwner = columnsIn(strings, (name) => isWanted(name) || VALUE_FIELD.test(name));
  if (columnsByOwner === undefined) return;
  const [onlyColumns] = columnsByOwner.size === 1 ? columnsByOwner.values() : [];
  const firstRows = new Map<string, string[]>();
  let table: { readonly list: Place; readonly columns: string[]; readonly hasHeader: boolean } | undefined;
  let rowName = "";
  for (const member of strings.all()) {
    const cell = asItem(member);
    const row = cell && asItem(cell.parent);
    if (!cell || !row || cell.step >= MAX_COLUMNS) continue;
    if (table?.list !== row.parent) {
      const path = pathOf(row.parent);
      const listed = onlyColumns ?? columnsByOwner.get(ownerOf(path));
      table = { list: row.parent, columns: listed ?? getOrMake(firstRows, path, () => []), hasHeader: !listed };
    }
    if (table.hasHeader && row.step === 0) {
      table.columns[cell.step] = strings.textOf(member);
      continue;
    }
    const column = table.columns[cell.step] ?? "";
    if (NAME_FIELD.test(column)) rowName = strings.textOf(member);
    const name = VALUE_FIELD.test(column) ? rowName : column;
    if (isWanted(name)) yield [name, member];
  }
}

export function isCell(place: Place): boolean {
  const cell = asItem(place);
  return cell !== undefined && asItem(cell.parent) !== undefined;
}

/** The lists of columns, by the path of the object that has them. Undefined if no column or first row matters. */
function columnsIn<Member extends Place>(
  { all, textOf }: Strings<Member>,
  matters: (name: string) => boolean,
): Map<string, string[]> | undefined {
  const columnsByOwner = new Map<string, string[]>();
  let anyMatters = false;
  for (const member of all()) {
    const { parent, step } = unflattened(member);
    const item = typeof step === "number" ? asItem(member) : parent && COLUMN_NAME.test(step) && asItem(parent);
    if (!item || item.step >= MAX_COLUMNS) continue;
    const list = unflattened(item.parent);
    const isColumn = list.parent && typeof list.step === "string" && COLUMN_LIST.test(list.step.slice(-MAX_KEY));
    if (isColumn) getOrMake(columnsByOwner, ownerOf(pathOf(list)), () => [])[item.step] = textOf(member);
    if (isColumn || list.step === 0) anyMatters ||= matters(textOf(member));
  }
  return anyMatters ? columnsByOwner : undefined;
}

function asItem(place: Place): Item | undefined {
  const item = unflattened(place);
  return typeof item.step === "number" && item.parent ? (item as Item) : undefined;
}

function unflattened(place: Place): Place {
  const { parent, step } = place;
  const flat = typeof step === "string" && step.includes("]") ? FLAT_KEY.exec(step) : null;
  return flat && parent ? { parent: { parent, step: flat[1] as string }, step: flat[3] ?? Number(flat[2]) } : place;
}

/** Such as `.results[0].rows`. By it, documents that follow one another share their columns. */
function pathOf({ parent, step }: Place, steps = 0): string {
  if (parent === undefined || steps === MAX_STEPS) return "";
  return pathOf(parent, steps + 1) + (typeof step === "number" ? `[${step}]` : `.${step.slice(0, MAX_KEY)}`);
}

function ownerOf(path: string): string {
  return path.slice(0, path.lastIndexOf(".") + 1);
}
