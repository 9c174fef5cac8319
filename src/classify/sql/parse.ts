import { exert } from "../../util/effort.js";
import { findChanges } from "./changes.js";
import { hasTautology } from "./conditions.js";
import { type Dialect, possibleDialects } from "./dialects.js";
import { findDynamicSql } from "./dynamic.js";
import { TemporaryTables } from "./scratch.js";
import { cutsString, isMalformed, splitStatements } from "./statements.js";
import { findTables } from "./tables.js";
import type { Token } from "./tokens.js";
import type { SqlStatement } from "./types.js";

export { looksLikeSql } from "./shape.js";

/** How many levels of SQL inside strings are read. */
const MAX_DYNAMIC_DEPTH = 8;

/** What one dialect makes of a source. */
interface DialectParse {
  readonly all: SqlStatement[];
  /** Those before its first syntax error, where a database would stop. */
  readonly plausible: SqlStatement[];
  readonly isValid: boolean;
}

/**
 * Every statement that may run. Without a dialect, that is any statement that one of the common databases would see.
 */
export function parseSql(source: string, dialect?: Dialect): SqlStatement[] {
  const parses = (dialect ? [dialect] : possibleDialects(source)).map((each) => read(source, each, 0));
  if (parses.length === 1) return parses[0]?.all ?? [];
  // One dialect's strings and comments must not be taken for another's statements. If none fits, all of them count.
  const someFits = parses.some(({ isValid }) => isValid);
  const found = new Map<string, SqlStatement>();
  for (const statement of parses.flatMap(({ all, plausible }) => (someFits ? plausible : all))) {
    const known = found.get(statement.text);
    found.set(statement.text, known ? merge(known, statement) : statement);
  }
  return [...found.values()];
}

function read(source: string, dialect: Dialect, depth: number): DialectParse {
  exert(source.length / 3);
  const all: SqlStatement[] = [];
  const plausible: SqlStatement[] = [];
  const temporary = new TemporaryTables();
  let isValid = true;
  let firstCut: number | undefined;
  for (const tokens of splitStatements(source, dialect)) {
    isValid &&= !isMalformed(tokens, dialect);
    const isCut = cutsString(tokens);
    if (isCut) firstCut ??= plausible.length;
    const dynamic = findDynamicSql(tokens).flatMap((code) =>
      depth < MAX_DYNAMIC_DEPTH ? read(code, dialect, depth + 1).all : unread(code),
    );
    for (const statement of [describe(source, tokens, dialect, temporary), ...dynamic]) {
      all.push(statement);
      if (isValid && !isCut) plausible.push(statement);
    }
  }
  // A string that was cut short, and a syntax error after it: what lies between is the rest of that string.
  return { all, plausible: isValid ? plausible : plausible.slice(0, firstCut), isValid };
}

function describe(
  source: string,
  tokens: readonly Token[],
  dialect: Dialect,
  temporary: TemporaryTables,
): SqlStatement {
  return {
    text: source.slice(tokens[0]?.start, tokens.at(-1)?.end),
    tables: findTables(tokens),
    changes: findChanges(source, tokens, dialect, temporary),
    hasTautology: hasTautology(tokens),
  };
}

function unread(text: string): SqlStatement {
  return { text, tables: [], changes: [{ action: "unread", text, everyRow: true }], hasTautology: false };
}

function merge(a: SqlStatement, b: SqlStatement): SqlStatement {
  const changes = new Map([...a.changes, ...b.changes].map((change) => [`${change.everyRow} ${change.text}`, change]));
  return {
    text: a.text,
    tables: [...new Set([...a.tables, ...b.tables])],
    changes: [...changes.values()],
    hasTautology: a.hasTautology || b.hasTautology,
  };
}
