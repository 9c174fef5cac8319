import { findChanges } from "./changes.js";
import { hasTautology } from "./conditions.js";
import { type Dialect, possibleDialects } from "./dialects.js";
import { findDynamicSql } from "./dynamic.js";
import { cutsString, isMalformed, splitStatements } from "./statements.js";
import { findTables } from "./tables.js";
import type { Token } from "./tokens.js";
import type { SqlStatement } from "./types.js";

export { looksLikeSql } from "./shape.js";

/** How many levels of SQL inside strings are read. */
const MAX_DYNAMIC_DEPTH = 8;

interface Reading {
  readonly dialect: Dialect;
  readonly statements: readonly Token[][];
}

/** Every statement that may run. Without a dialect, that is any statement that one of the common databases would see. */
export function parseSql(source: string, dialect?: Dialect): SqlStatement[] {
  return parseLevel(source, dialect ? [dialect] : possibleDialects(source), 0);
}

function parseLevel(source: string, dialects: readonly Dialect[], depth: number): SqlStatement[] {
  const found = new Map<string, SqlStatement>();
  for (const { dialect, statements } of plausibleReadings(source, dialects)) {
    for (const tokens of statements) {
      const text = source.slice(tokens[0]?.start, tokens.at(-1)?.end);
      keepWorst(found, describe(text, source, tokens, dialect));
      for (const code of findDynamicSql(tokens)) {
        const inner = depth < MAX_DYNAMIC_DEPTH ? parseLevel(code, [dialect], depth + 1) : [unreadable(code)];
        for (const statement of inner) keepWorst(found, statement);
      }
    }
  }
  return [...found.values()];
}

/**
 * A database stops at its first syntax error. So if some dialect can read the whole source, the others count only
 * up to theirs; that keeps one dialect's strings and comments from being taken for another's statements.
 */
function plausibleReadings(source: string, dialects: readonly Dialect[]): Reading[] {
  const readings = dialects.map((dialect) => ({ dialect, statements: splitStatements(source, dialect) }));
  if (readings.length === 1) return readings;
  const errors = readings.map(({ dialect, statements }) => statements.findIndex((each) => isMalformed(each, dialect)));
  if (!errors.includes(-1)) return readings;
  return readings.map(({ dialect, statements }, index) => ({
    dialect,
    statements: statements
      .slice(0, errors[index] === -1 ? undefined : errors[index])
      .filter((each) => !cutsString(each)),
  }));
}

function describe(text: string, source: string, tokens: readonly Token[], dialect: Dialect): SqlStatement {
  return {
    text,
    tables: findTables(tokens),
    changes: findChanges(source, tokens, dialect),
    hasTautology: hasTautology(tokens),
  };
}

/** Nesting must not hide a statement, so what lies too deep is taken to do the worst. */
function unreadable(text: string): SqlStatement {
  return { text, tables: [], changes: [{ action: "drop database", text, everyRow: true }], hasTautology: false };
}

function keepWorst(found: Map<string, SqlStatement>, statement: SqlStatement): void {
  const known = found.get(statement.text);
  found.set(statement.text, known ? merge(known, statement) : statement);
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
