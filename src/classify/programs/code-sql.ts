import { looksLikeSql } from "../sql/shape.js";

const DRIVER =
  /sqlite|duckdb|psycopg|asyncpg|mysql|mariadb|odbc|sqlalchemy|django\.db|prisma|knex|["'](?:pg|postgres)["']|\bPDO\b/i;
const STRING = String.raw`""".*?(?:"""|$)|'''.*?(?:'''|$)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|\x60[^\x60]*\x60?`;
const CALL = String.raw`(?<!subprocess)[.>](?:exec(?:ute(?:script|_batch)?)?|query|run|prepare|raw|\$(?:execute|query)Raw(?:Unsafe)?)`;
/** Other strings and comments are matched too, so that a call which is only quoted is passed over. */
const CALL_OR_STRING = new RegExp(
  String.raw`${CALL}(?:\(\s{0,40}(?:text\()?[rf]?|(?=\x60))(?<sql>${STRING})(?<joined>\s{0,40}[+%."'])?|${STRING}|(?:#|//) [^\n]*`,
  "gs",
);
const QUOTES = /^(?:"""|'''|["'`])/;
const HOLE_FOR_NAME = /(?<=\b(?:table|exists|from|truncate) ["`]?)\$?\{[^{}]{1,80}\}/gi;

/** The SQL that inline code hands to a database driver as literal text. SQL that it puts together is missed. */
export function sqlInCode(code: string): string[] {
  if (!DRIVER.test(code)) return [];
  return [...code.matchAll(CALL_OR_STRING)]
    .flatMap(({ groups }) => (groups?.sql && !groups.joined ? unquote(groups.sql) : []))
    .map((sql) => sql.replace(HOLE_FOR_NAME, "any_table"))
    .filter((sql) => !sql.includes("{") && looksLikeSql(`${sql};`));
}

function unquote(literal: string): string {
  const { length } = QUOTES.exec(literal)?.[0] ?? "";
  return literal.slice(length, -length).replace(/\\(["'\\n])/g, (_, escaped) => (escaped === "n" ? "\n" : escaped));
}
