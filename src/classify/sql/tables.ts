import { setOf } from "../words.js";
import { isName, syntaxAt, type Token } from "./tokens.js";

const BEFORE_TABLE = setOf("from join straight_join into update table truncate using copy describe");
const MODIFIERS = setOf("only if not exists table lateral ignore low_priority");
const NOT_TABLES = setOf("select with values set of on where cascade restrict no nowait skip stdin current_timestamp");
const AFTER_TABLE_LIST = setOf(`select where group order having limit union intersect except set values returning
  window fetch for duplicate`);
/** Functions whose arguments are separated by `FROM`. */
const FROM_FUNCTIONS = setOf("extract substring substr trim overlay");

/** One level of parentheses. */
interface Level {
  readonly isFromFunction: boolean;
  inTableList: boolean;
}

export function findTables(tokens: readonly Token[]): string[] {
  const tables = new Set<string>();
  const outer: Level[] = [];
  let level: Level = { isFromFunction: false, inTableList: false };
  let expectsTable = false;
  for (let index = 0; index < tokens.length; index++) {
    const syntax = syntaxAt(tokens, index);
    const before = syntaxAt(tokens, index - 1);
    if (expectsTable && MODIFIERS.has(syntax)) continue;
    if (syntax === "(") {
      outer.push(level);
      expectsTable &&= before !== "using";
      level = { isFromFunction: FROM_FUNCTIONS.has(before), inTableList: expectsTable };
      continue;
    }
    if (expectsTable && isTable(tokens, index)) tables.add(qualifiedName(tokens, index));
    if (syntax === ")") level = outer.pop() ?? level;
    else if (AFTER_TABLE_LIST.has(syntax)) level.inTableList = false;
    expectsTable = syntax === "," ? level.inTableList : introducesTable(tokens, index, level);
    if (expectsTable && (syntax === "from" || before === "drop")) level.inTableList = true;
  }
  return [...tables];
}

function introducesTable(tokens: readonly Token[], index: number, level: Level): boolean {
  const syntax = syntaxAt(tokens, index);
  if (!BEFORE_TABLE.has(syntax)) return false;
  const before = syntaxAt(tokens, index - 1);
  if (syntax === "from") return !level.isFromFunction && before !== "distinct";
  return before !== "key" && before !== "." && (syntax !== "truncate" || index === 0);
}

function isTable(tokens: readonly Token[], index: number): boolean {
  const isCall = syntaxAt(tokens, index + 1) === "(" && ["from", "join", ","].includes(syntaxAt(tokens, index - 1));
  return isName(tokens[index]) && !NOT_TABLES.has(syntaxAt(tokens, index)) && !isCall;
}

function qualifiedName(tokens: readonly Token[], start: number): string {
  const parts: string[] = [];
  for (let index = start; ; index++) {
    const token = tokens[index];
    if (!isName(token)) break;
    parts.push(token.value);
    if (syntaxAt(tokens, index + 1) !== ".") break;
    // SQL Server leaves the default schema out: `shop..customers`.
    index += syntaxAt(tokens, index + 2) === "." ? 2 : 1;
  }
  return parts.join(".");
}
