import { codeOf } from "../programs/code.js";
import { fileWipedIn, serverSqlIn, sqlIn } from "../programs/code-sql.js";
import { fileProgram } from "../programs/files.js";
import { DIALECTS, type Dialect } from "../sql/dialects.js";
import { parseSql } from "../sql/parse.js";
import type { SqlChange } from "../sql/types.js";
import { type Database, databaseOf, databaseOfCode } from "./database-choice.js";
import { joinWords } from "./inner.js";
import { knownText, readFile, type Scope, spend, type Word } from "./scope.js";
import type { ShellCommand } from "./types.js";

/** Each client, with its dialect if that is one we know. */
const CLIENTS = new Map<string, Dialect | undefined>([
  ["psql", DIALECTS.postgres],
  ["pgcli", DIALECTS.postgres],
  ["cockroach", DIALECTS.postgres],
  ["duckdb", DIALECTS.postgres],
  ["mysql", DIALECTS.mysql],
  ["mariadb", DIALECTS.mysql],
  ["mycli", DIALECTS.mysql],
  ["sqlite3", DIALECTS.sqlite],
  ["sqlite", DIALECTS.sqlite],
  ["litecli", DIALECTS.sqlite],
  ["sqlcmd", DIALECTS.sqlServer],
  ["invoke-sqlcmd", DIALECTS.sqlServer],
  ["sqlplus", DIALECTS.oracle],
  ["clickhouse", undefined],
  ["clickhouse-client", undefined],
  ["snowsql", undefined],
  ["bq", undefined],
  ["cqlsh", undefined],
  ["usql", undefined],
]);

/** A platform's or a framework's own SQL shell, perhaps behind a launcher such as `pnpm` or `python`. */
const PLATFORM = /(?:^|\/)(?:wrangler|turso|heroku|supabase|prisma|pscale|wp|drush|manage\.py|rails)(?:@|$)/;
const SHELL_VERB = /^(?:execute|query|shell|dbshell|dbconsole|psql|pg:psql|sql[:-]query)$/;

/** An option with its value attached, as in `--command=…` or `-Ne…`. */
const ATTACHED_OPTION = /^--[\w-]+=|^-[a-zA-Z]*?[ceqQ](?=[a-zA-Z]{3})/;
/** Not a dot command that ends in one, such as `.open shop.db`. */
const FILE_NAME = /^(?!\.\w+ )[\w ./-]+\.(?:db|sqlite3?|sql)$/;
const SEVERAL_TOKENS = /[\s"`]|\/\*/;

/** Records the SQL that a command hands to a database, as a client or through a driver in inline code. */
export function readDatabaseInput(command: ShellCommand, args: readonly Word[], scope: Scope): void {
  const fitsBudget = (sql: string): boolean => spend(scope, sql.length);
  const record = (texts: readonly string[], { isScratch, file }: Database): void => {
    for (const statement of texts.flatMap((sql) => parseSql(sql, CLIENTS.get(command.program)))) {
      const changes = isScratch ? statement.changes.filter(mayReachOthers) : statement.changes;
      scope.state.statements.push({ ...statement, changes, client: command, databaseFile: file });
    }
  };
  if (CLIENTS.has(command.program) || isPlatformShell(command)) {
    const texts = inputOfClient(args, scope).filter(fitsBudget);
    record(texts, databaseOf(command, texts));
  }
  for (const code of codeOf(command)) {
    // The disk speaks for a file on this machine.
    const sql = command.machine === "other" && fileWipedIn(code) ? sqlIn(code) : serverSqlIn(code);
    if (sql && fitsBudget(sql)) record([sql], databaseOfCode(command, code, sql));
  }
}

/**
 * Clients differ in which option carries the SQL, so every argument of several words is read: a host or a user name
 * makes no statement of consequence.
 */
function inputOfClient(args: readonly Word[], scope: Scope): string[] {
  const inline = args
    .map(({ text }) => text.replace(ATTACHED_OPTION, ""))
    .filter((text) => SEVERAL_TOKENS.test(text) && !FILE_NAME.test(text));
  // `ssh host psql -c "DROP TABLE x"` loses its quotes on the way. Judge what was meant.
  const option = args.findIndex(({ text }) => text === "-c" || text === "-e");
  if (inline.length === 0 && option >= 0) inline.push(joinWords(args.slice(option + 1)).text);
  const texts = [...inline, knownText(scope.stdin), ...args.map((arg) => knownText(readFile(arg, scope)))];
  return texts.filter((sql) => sql !== undefined);
}

/** A wrapper's arguments stop where its inner command starts, so `npx wrangler` is read once. */
function isPlatformShell({ program, args }: ShellCommand): boolean {
  if (fileProgram(program) || !args.some((arg) => SHELL_VERB.test(arg))) return false;
  return [program, ...args.slice(0, 2)].some((word) => PLATFORM.test(word));
}

/** `DROP DATABASE` names its own target, whichever one the client has opened. */
function mayReachOthers({ action, text }: SqlChange): boolean {
  return action === "unread" || (action === "drop database" && !/^drop\s+schema\b/i.test(text));
}
