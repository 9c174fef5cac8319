import { DIALECTS, type Dialect } from "../sql/dialects.js";
import { parseSql } from "../sql/parse.js";
import { joinWords } from "./inner.js";
import { readFile, type Scope, spend, type Word } from "./scope.js";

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

/** An option with its value attached, as in `--command=…` or `-Ne…`. */
const ATTACHED_OPTION = /^--[\w-]+=|^-[a-zA-Z]*?[ceqQ](?=[a-zA-Z]{3})/;
const FILE_NAME = /^[\w ./-]+\.(?:db|sqlite3?|sql)$/;
const SEVERAL_TOKENS = /[\s"`]|\/\*/;

/**
 * Records the SQL that a database client is handed. Clients differ in which option carries it, so every argument of
 * several words is read: a host or a user name makes no statement of consequence.
 */
export function readDatabaseInput(program: string, args: readonly Word[], scope: Scope): void {
  if (!CLIENTS.has(program)) return;
  const inline = args
    .map(({ text }) => text.replace(ATTACHED_OPTION, ""))
    .filter((text) => SEVERAL_TOKENS.test(text) && !FILE_NAME.test(text));
  // `ssh host psql -c "DROP TABLE x"` loses its quotes on the way. Judge what was meant.
  const option = args.findIndex(({ text }) => text === "-c" || text === "-e");
  if (inline.length === 0 && option >= 0) inline.push(joinWords(args.slice(option + 1)).text);
  for (const sql of [...inline, scope.stdin.text, ...args.map((arg) => readFile(arg, scope).text)]) {
    if (sql === undefined || !spend(scope, sql.length)) continue;
    for (const statement of parseSql(sql, CLIENTS.get(program))) scope.state.statements.push(statement);
  }
}
