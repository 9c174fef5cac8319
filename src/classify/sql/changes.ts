import { setOf } from "../words.js";
import { dropsColumn, startsAlteration } from "./alterations.js";
import { isAlwaysTrue, isTooDeep } from "./conditions.js";
import type { Dialect } from "./dialects.js";
import type { TemporaryTables } from "./scratch.js";
import { isOperand, nestingAt, syntaxAt, type Token } from "./tokens.js";
import type { SqlChange, SqlStatement } from "./types.js";

type Action = SqlChange["action"];

const VERBS = setOf("drop truncate delete update");
const DEFINES = setOf("create alter prepare");
const DATABASES = setOf("database schema keyspace owned");
/** What may stand before a statement that is part of another. */
const OPENERS = setOf("( ) begin then else loop do as row atomic analyze analyse verbose instead also");
/** In `FOR UPDATE`, `ON DUPLICATE KEY UPDATE` and the like, the verb starts no statement. */
const BEFORE_MENTION = setOf("for key of before after grant revoke deny select distinct , .");
/** The same goes for `ON DELETE CASCADE`, `DO UPDATE SET`, `THEN DELETE WHEN` and the like. */
const AFTER_MENTION = setOf("from on of to or as set cascade restrict no rows when where output returning");
const NEVER_A_TABLE = setOf("select insert create alter drop delete update cascade restrict true false");
const NEXT_STATEMENT = setOf("select insert merge create alter drop declare exec execute begin commit rollback go");
const AFTER_ALTERATION = setOf("select insert merge create declare exec execute begin commit rollback go");
const AFTER_CONDITION = setOf("returning order limit option if else set while print use");

/** Finds what a statement drops, empties or overwrites. */
export function findChanges(
  source: string,
  tokens: readonly Token[],
  dialect: Dialect,
  temporary: TemporaryTables,
): SqlChange[] {
  temporary.note(tokens);
  if (onlyDescribes(tokens) || (syntaxAt(tokens, 0) === "select" && !dialect.optionalSemicolons)) return [];
  const starts: { index: number; action: Action }[] = [];
  let inQuery = false;
  for (let index = 0; index < tokens.length; index++) {
    const syntax = syntaxAt(tokens, index);
    inQuery = syntax === "select" || (inQuery && !DEFINES.has(syntax));
    // In a query, `AS` gives a name. Elsewhere it opens the body of what is being defined.
    if (inQuery && syntaxAt(tokens, index - 1) === "as") continue;
    const action = startsStatement(tokens, index, dialect) ? actionAt(tokens, index) : undefined;
    if (action) starts.push({ index, action });
    else if (startsAlteration(tokens, index)) starts.push({ index, action: "drop column" });
  }
  return starts.flatMap(({ index, action }, nth) => {
    const ends = action === "drop column" ? AFTER_ALTERATION : NEXT_STATEMENT;
    const own = upTo(ends, tokens.slice(index, starts[nth + 1]?.index));
    if (action === "drop column" && !dropsColumn(own)) return [];
    if (temporary.covers(own) || (action === "update" && indexAtTop(own, (syntax) => syntax === "set") < 0)) return [];
    const text = source.slice(own[0]?.start, own.at(-1)?.end);
    const condition = action === "delete" || action === "update" ? conditionOf(own) : undefined;
    if (condition && isTooDeep(condition)) return { action: "unread", text, everyRow: true };
    return { action, text, everyRow: !condition || isAlwaysTrue(condition) };
  });
}

/** `EXPLAIN` runs its statement only with `ANALYZE`, and `ALTER PUBLICATION … DROP TABLE` deletes no table. */
function onlyDescribes(tokens: readonly Token[]): boolean {
  const first = syntaxAt(tokens, 0);
  if (first === "alter") return ["publication", "extension"].includes(syntaxAt(tokens, 1));
  return first === "explain" && !tokens.some(({ value }) => value === "analyze" || value === "analyse");
}

function startsStatement(tokens: readonly Token[], index: number, dialect: Dialect): boolean {
  if (!VERBS.has(syntaxAt(tokens, index))) return false;
  const before = syntaxAt(tokens, index - 1);
  if (index === 0 || OPENERS.has(before)) return true;
  if (!dialect.optionalSemicolons || BEFORE_MENTION.has(before)) return false;
  // `truncate` is a legal name for a column, but SQL Server's statement always has `TABLE`.
  return syntaxAt(tokens, index) !== "truncate" || syntaxAt(tokens, index + 1) === "table";
}

function actionAt(tokens: readonly Token[], index: number): Action | undefined {
  const verb = syntaxAt(tokens, index);
  const next = syntaxAt(tokens, index + 1);
  const followsKeyword = isTarget(tokens, index + 2);
  const followsVerb = isTarget(tokens, index + 1) && (index === 0 || !AFTER_MENTION.has(next));
  switch (verb) {
    case "drop":
      if (followsKeyword && (next === "table" || next === "tables")) return "drop table";
      return followsKeyword && DATABASES.has(next) ? "drop database" : undefined;
    case "truncate":
      return (next === "table" ? followsKeyword : followsVerb) ? "truncate" : undefined;
    case "delete":
      return (next === "from" ? followsKeyword : followsVerb) ? "delete" : undefined;
    default:
      return followsVerb ? "update" : undefined;
  }
}

/** A table's name, or what a shell or a template will turn into one. */
function isTarget(tokens: readonly Token[], index: number): boolean {
  const token = tokens[index];
  if (token?.kind === "symbol") return "%{$*".includes(token.value);
  return token !== undefined && !NEVER_A_TABLE.has(syntaxAt(tokens, index));
}

function conditionOf(tokens: readonly Token[]): readonly Token[] | undefined {
  const where = indexAtTop(tokens, (syntax) => syntax === "where");
  return where < 0 || syntaxAt(tokens, where) !== "where"
    ? undefined
    : upTo(AFTER_CONDITION, tokens.slice(where)).slice(1);
}

function upTo(ends: ReadonlySet<string>, tokens: readonly Token[]): readonly Token[] {
  const end = indexAtTop(tokens, (syntax, index) => ends.has(syntax) && !isOperand(tokens, index));
  return end < 0 ? tokens : tokens.slice(0, end);
}

/** The first match after the first token and outside parentheses, or the parenthesis that closes around them all. */
function indexAtTop(tokens: readonly Token[], matches: (syntax: string, index: number) => boolean): number {
  let depth = 0;
  for (let index = 1; index < tokens.length; index++) {
    depth += nestingAt(tokens, index);
    if (depth < 0 || (depth === 0 && matches(syntaxAt(tokens, index), index))) return index;
  }
  return -1;
}

/** True if some part of a statement spares no row. */
export function wipesData({ changes }: SqlStatement): boolean {
  return changes.some(({ everyRow }) => everyRow);
}
