import { evaluate } from "./conditions.js";
import type { Dialect } from "./dialects.js";
import { isName, keywords, nestingAt, syntaxAt, type Token } from "./tokens.js";
import type { SqlChange } from "./types.js";

type Action = SqlChange["action"];

const VERBS = keywords("drop truncate delete update");
const DATABASES = keywords("database schema keyspace owned");
/** What may stand before a statement that is part of another. */
const OPENERS = keywords("( ) begin then else loop do as row atomic analyze analyse verbose instead also");
/** In `FOR UPDATE`, `ON DUPLICATE KEY UPDATE` and the like, the verb starts no statement. */
const BEFORE_MENTION = keywords("for key of before after grant revoke deny , .");
/** The same goes for `ON DELETE CASCADE`, `DO UPDATE SET`, `THEN DELETE WHEN` and the like. */
const AFTER_MENTION = keywords(`on of to or as set cascade restrict no rows when where output returning
  current_timestamp now statistics partition`);
const NEXT_STATEMENT = keywords(`select insert merge create alter drop delete declare exec execute begin commit rollback
  print while go grant use`);
const AFTER_CONDITION = keywords("returning order limit option if else set");

/** Finds what a statement drops, empties or overwrites. */
export function findChanges(source: string, tokens: readonly Token[], dialect: Dialect): SqlChange[] {
  if (onlyDescribes(tokens)) return [];
  const starts: { index: number; action: Action }[] = [];
  for (let index = 0; index < tokens.length; index++) {
    const action = startsStatement(tokens, index, dialect) ? actionAt(tokens, index) : undefined;
    if (action) starts.push({ index, action });
  }
  return starts.flatMap(({ index, action }, nth) => {
    const own = ownTokens(tokens.slice(index, starts[nth + 1]?.index));
    if (isTemporary(own) || (action === "update" && indexAtTop(own, (syntax) => syntax === "set") < 0)) return [];
    return { action, text: source.slice(own[0]?.start, own.at(-1)?.end), everyRow: touchesEveryRow(own, action) };
  });
}

/** `EXPLAIN` runs its statement only with `ANALYZE`, and a publication or an extension only lets go of a table. */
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
  if (verb === "drop") {
    if (!isTarget(tokens, index + 2)) return undefined;
    if (next === "table" || next === "tables") return "drop table";
    return DATABASES.has(next) ? "drop database" : undefined;
  }
  if (verb === "truncate") {
    return next !== "from" && isTarget(tokens, index + (next === "table" ? 2 : 1)) ? "truncate" : undefined;
  }
  if (verb === "delete") return isTarget(tokens, index + (next === "from" ? 2 : 1)) ? "delete" : undefined;
  const hasConflictClause = next === "or" && !VERBS.has(syntaxAt(tokens, index + 2));
  return isTarget(tokens, index + (hasConflictClause ? 3 : 1)) ? "update" : undefined;
}

/** A table's name, or what a shell or a template will turn into one. */
function isTarget(tokens: readonly Token[], index: number): boolean {
  const token = tokens[index];
  const syntax = syntaxAt(tokens, index);
  if (token?.kind === "symbol") return "%{$".includes(syntax);
  return token !== undefined && !AFTER_MENTION.has(syntax) && !NEXT_STATEMENT.has(syntax) && !VERBS.has(syntax);
}

/** Cuts the tokens off where the statement that they start with ends. */
function ownTokens(tokens: readonly Token[]): readonly Token[] {
  const end = indexAtTop(tokens, (syntax) => NEXT_STATEMENT.has(syntax), 1);
  return end < 0 ? tokens : tokens.slice(0, end);
}

/** The first match outside parentheses, or the parenthesis that closes around all of the tokens. */
function indexAtTop(tokens: readonly Token[], matches: (syntax: string) => boolean, from = 0): number {
  let depth = 0;
  for (let index = from; index < tokens.length; index++) {
    // After a dot or before `=`, a keyword is a column.
    if (syntaxAt(tokens, index - 1) === "." || (isName(tokens[index]) && syntaxAt(tokens, index + 1) === "=")) continue;
    depth += nestingAt(tokens, index);
    if (depth < 0 || (depth === 0 && matches(syntaxAt(tokens, index)))) return index;
  }
  return -1;
}

/** SQL Server's `#table` and `@table` end with the session. */
function isTemporary(tokens: readonly Token[]): boolean {
  const target = tokens.find(
    (token, index) => index > 0 && !["from", "table", "if", "exists"].includes(syntaxAt([token], 0)),
  );
  if (target?.kind !== "word" || !/^[#@]./.test(target.value)) return false;
  return syntaxAt(tokens, 0) !== "drop" || !tokens.some(({ value }) => value === ",");
}

function touchesEveryRow(tokens: readonly Token[], action: Action): boolean {
  if (action !== "delete" && action !== "update") return true;
  const where = indexAtTop(tokens, (syntax) => syntax === "where");
  if (where < 0) return true;
  const rest = tokens.slice(where + 1);
  const end = indexAtTop(rest, (syntax) => AFTER_CONDITION.has(syntax), 1);
  return evaluate(end < 0 ? rest : rest.slice(0, end)) === true;
}
