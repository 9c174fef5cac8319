import { wipesData } from "../sql/changes.js";
import { parseSql } from "../sql/parse.js";
import { CREATE_TEMPORARY } from "../sql/scratch.js";
import { looksLikeSql } from "../sql/shape.js";
import { namesTestData } from "../test-names.js";

const EMBEDDED_DRIVER = /sqlite|duckdb/i;
const SERVER_DRIVER =
  /psycopg|asyncpg|mysql|mariadb|odbc|sqlalchemy|django\.db|prisma|knex|["'](?:pg|postgres)["']|\bPDO\b/i;

const STRING = String.raw`""".*?(?:"""|$)|'''.*?(?:'''|$)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|\x60(?:[^\x60\\]|\\.)*\x60?`;
const HEREDOC = String.raw`<<[<~-]?["']?(?<tag>[A-Z]{1,40})["']?.*?(?:\n[ \t]{0,40}\k<tag>\b|$)`;
const COMMENT = String.raw`(?<![.\w])(?:#|//)[^\n]*|/\*.*?(?:\*/|$)`;
const METHOD = String.raw`(?<!subprocess)[.>](?:exec(?:ute(?:script|_batch)?)?|query|sql|run|prepare|raw|\$(?:execute|query)Raw(?:Unsafe)?)`;
/** A string that does not end its argument may go on with a `WHERE`. */
const SQL_CALL = String.raw`${METHOD}(?:\(\s{0,40}(?:text\()?[rf]?(?<argument>${STRING})(?<ends>\s{0,40}[,)])?|(?=\x60)(?<tagged>${STRING}))`;
/** Other strings and comments are matched too, so that a call which is only quoted is passed over. */
const CALL_OR_TEXT = new RegExp(`${SQL_CALL}|(?<string>${STRING})|${HEREDOC}|${COMMENT}`, "gs");
const QUOTES = /^(?:"""|'''|["'`])/;
const CREATES_TEMPORARY = new RegExp(String.raw`^\s{0,40}${CREATE_TEMPORARY}\w{1,100}`, "i");
const STAND_IN = /(?<![a-z])mock|Mock|testcontainers|pg-mem|pglite|PGlite/;
const HOLE_FOR_NAME = /(?<=\b(?:table|exists|from|truncate) ["`]?)\$?\{[^{}]{1,80}\}/gi;

const FILE = String.raw`[\w./-]{1,300}\.(?:db|sqlite3?|duckdb)`;
/** A driver's class may have any name, as in `const D = require("better-sqlite3")`. */
const OPENER = String.raw`connect|create_engine|Database(?:Sync|\.new|\.open)?|SQLite3|PDO|sqlite3["']|new \w{1,40}(?=\(["']${FILE})`;
/** A call that opens an embedded database. The group is its first argument. */
const OPENS = new RegExp(
  String.raw`\b(?:${OPENER})\)?\(\s{0,40}(?:database=)?(?:str\()?(?:(?:pathlib\.)?Path\()?([^,()\s][^,()\n]{0,300})`,
  "g",
);
const DATABASE_FILE = new RegExp(String.raw`^r?["'](?:sqlite(?:\+\w+)?:(?:///)?)?(?:\$PWD/)?(${FILE})["']$`);
/** A server's database as a literal: in a URL, in a connection string, or as an argument. */
const DATABASE_NAME =
  /\b(?:postgres|mysql|mariadb)[\w+]{0,20}:\/\/[^\s"'/]{0,200}\/(\w{1,100})["'?]|\bdbname=(\w{1,100})[ ;"']|\b(?:dbname|database|db)["']? ?[=:] ?["'](\w{1,100})["']/g;

/** The SQL that inline code hands to a database server as literal text. SQL that it puts together is missed. */
export function serverSqlIn(code: string): string | undefined {
  return SERVER_DRIVER.test(code) && !EMBEDDED_DRIVER.test(code) ? sqlIn(code) : undefined;
}

/** Code is not parsed. So unless it names its database, any name of a test in it, or among its `settings`, may be that one. */
export function usesTestDatabase(code: string, settings: readonly string[]): boolean {
  const rest = withoutSqlAndComments(code);
  if (STAND_IN.test(rest)) return true;
  const named = [...rest.matchAll(DATABASE_NAME)].map(([, inUrl, inString, given]) => inUrl ?? inString ?? given ?? "");
  return (named.length > 0 ? named : [...rest.split(/[\s"'`(),]+/), ...settings]).some(namesTestData);
}

/** The SQLite or DuckDB file in which inline code drops or empties a table, if that is the only one that it opens. */
export function fileWipedIn(code: string): string | undefined {
  if (!EMBEDDED_DRIVER.test(code) || code.includes("chdir")) return undefined;
  const [opened = "", another] = new Set([...code.matchAll(OPENS)].map(([, argument = ""]) => argument.trim()));
  const file = another ? undefined : DATABASE_FILE.exec(literalFor(opened, code))?.[1];
  if (file === undefined || namesTestData(file)) return undefined;
  return parseSql(sqlIn(code)).some(wipesData) ? file : undefined;
}

/** As one script, since one call may drop a temporary table that another has made. */
export function sqlIn(code: string): string {
  const calls = [...code.matchAll(CALL_OR_TEXT)].flatMap(({ groups: { argument, ends, tagged } = {} }) => {
    const literal = argument ?? tagged;
    if (literal === undefined) return [];
    const sql = unquote(literal).replace(HOLE_FOR_NAME, "any_table");
    const isWhole = (ends ?? tagged) !== undefined && !sql.includes("{");
    // Of SQL that is put together, only the name of a temporary table is sure.
    if (!isWhole) return CREATES_TEMPORARY.exec(sql)?.[0] ?? [];
    return looksLikeSql(`${sql};`) ? sql : [];
  });
  return calls.join("\n;\n");
}

function withoutSqlAndComments(code: string): string {
  return code.replace(CALL_OR_TEXT, (...match) => {
    const groups: { string?: string } = match.at(-1);
    return groups.string ?? " ";
  });
}

/** A variable stands for its value only if the code sets it once. */
function literalFor(argument: string, code: string): string {
  if (!/^\w+$/.test(argument)) return argument;
  const [first, second] = code.matchAll(new RegExp(String.raw`\b${argument} ?= ?([^;#\n]{0,300})`, "g"));
  return (!second && first?.[1]?.trim()) || "";
}

function unquote(literal: string): string {
  const { length } = QUOTES.exec(literal)?.[0] ?? "";
  return literal.slice(length, -length).replace(/\\(["'`\\n])/g, (_, escaped) => (escaped === "n" ? "\n" : escaped));
}
