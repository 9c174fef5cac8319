import { usesTestDatabase } from "../programs/code-sql.js";
import { namesTestData } from "../test-names.js";
import { listOf } from "../words.js";
import { findOption, parseOptions } from "./options.js";
import type { ShellCommand } from "./types.js";

/** The database to which a client's SQL is confined. */
export interface Database {
  /** True if it lives in memory, or is a test's. */
  readonly isScratch: boolean;
  readonly file?: string | undefined;
}

const EMBEDDED_VALUED = /^--?(?:c|s|cmd|init|separator|newline|nullvalue|vfs)$/;
const POSTGRES_VALUED =
  listOf(`-c -d -f -h -p -U -v -o -F -L -P -R -T --command --dbname --file --host --port --username
  --set --variable --output --pset --maintenance-db`);
const MYSQL_VALUED = listOf("-e -D -h -P -p -S -u --execute --database --host --port --socket --user");
/** SQL and client commands that open another database or file. */
const LEAVES_DATABASE =
  /\b(?:attach|use|connect|source|dblink\w*)\b|\\[ciru.]|(?:^|\s)\.(?:op|rest|save|backup|read|sh|sy)/i;
/** In MySQL, `shop.orders` is a table of another database, and a schema is a database. */
const NAMES_DATABASE = /[\w`]\s*\.\s*[a-z_`]|\bschema\b/i;
const UNKNOWN: Database = { isScratch: false };

/** Where the SQL that a client is given can reach. */
export function databaseOf(client: ShellCommand, sql: readonly string[]): Database {
  const { program, args, operandsFrom, argsAreGuess } = client;
  if (operandsFrom || argsAreGuess || sql.some((text) => LEAVES_DATABASE.test(text))) return UNKNOWN;
  if (/^(?:sqlite3?|duckdb)$/.test(program)) {
    const [file = ":memory:"] = args.filter(
      (arg, at) => !arg.startsWith("-") && !EMBEDDED_VALUED.test(args[at - 1] ?? ""),
    );
    return { isScratch: namesTestData(file), file };
  }
  const isMysql = /^(?:mysql|mariadb)$/.test(program) && !sql.some((text) => NAMES_DATABASE.test(text));
  return { isScratch: (isMysql || program === "psql") && opensTestDatabase(client) };
}

/** The same for the SQL that a command's inline code hands to a driver. */
export function databaseOfCode({ args, environment, via }: ShellCommand, code: string, sql: string): Database {
  // Such as `--env-file=.env.test`, and what `dotenv` is given.
  const settings = [...environment.values(), ...via, ...args.filter((arg) => arg !== code)];
  return { isScratch: !LEAVES_DATABASE.test(sql) && usesTestDatabase(code, settings) };
}

/** For the programs that come with PostgreSQL and MySQL: true if the database that they are given is a test's. */
export function opensTestDatabase({ program, args, environment }: ShellCommand): boolean {
  const isMysql = /^(?:mysql|mariadb)/.test(program);
  // MySQL's `-p` takes a password only if that is attached.
  const words = isMysql ? args.filter((arg) => arg !== "-p") : args;
  const { options, operands } = parseOptions(words, isMysql ? MYSQL_VALUED : POSTGRES_VALUED);
  const option = findOption(options.toReversed(), ...(isMysql ? ["-D", "--database"] : ["-d", "--dbname"]));
  const operand = program.endsWith("admin") ? operands[operands.indexOf("drop") + 1] : operands[0];
  const given = [option?.value, operand].filter((name) => name !== undefined);
  const names = given.length > 0 || isMysql ? given : [environment.get("PGDATABASE") ?? ""];
  // A string of settings, such as `user=test dbname=shop`, is no name.
  return names.length > 0 && names.every((name) => namesTestData(name) && !/^\w+=/.test(name));
}
