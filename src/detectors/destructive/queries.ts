import { parseOptions } from "../../classify/shell/options.js";
import { looksLikeSql, parseSql } from "../../classify/sql/parse.js";
import { namesTestData } from "../../classify/sql/scratch.js";
import { listOf } from "../../classify/word-lists.js";
import type { Invocation } from "./row.js";

const EVERYTHING = String.raw`\(\s*(?:\{\s*\}\s*[,)]|\))`;
const MONGO_WIPE = new RegExp(
  String.raw`\.(?:drop_?(?:Database|Collection)\s*\(|drop\s*\(\s*\)|(?:(?:delete|update)_?Many|remove)\s*${EVERYTHING})` +
    String.raw`|\bdropDatabase["']?\s*:`,
  "i",
);
const REDIS_CALL = /\.flush_?(?:all|db)\s*\(/i;
/** At the start of a line or a quoted string, after `echo`, or as the command of a Lua script. */
const FLUSH_COMMAND = /(?:^|["']|\\n|\becho |<<< ?)[ \t]{0,20}flush(?:all|db)\b/im;
const LUA_DELETES = /["'](?:del|unlink)["']/i;
const LUA_LISTS_ALL = /["']keys["']\s*,\s*["']\*["']/i;
const LISTS_ALL_KEYS = /\bkeys\s+["'\\]?\*["']?(?![^\s)`|])|--scan\b(?!\s+--pattern[\s=]["']?[^*"'])/i;
const SQL_SHELL = /^(?:execute|query|shell|dbshell|dbconsole|psql|pg:psql|sql[:-]query)$/;
const REDIS_VALUED = listOf("-h -p -s -a -u -n -r -i -d --user --pass --cacert --cert --key --pattern --eval");

/** True if code for MongoDB's shell or drivers drops a collection, or changes every document in one. */
export function wipesMongo(code: string): boolean {
  return MONGO_WIPE.test(code);
}

export function flushesRedis(commands: string): boolean {
  return FLUSH_COMMAND.test(commands) || (LUA_DELETES.test(commands) && LUA_LISTS_ALL.test(commands));
}

/** For MongoDB's shell, and for an interpreter whose inline code names MongoDB or Redis. */
export function runsWipe({ program, args, code = args.join(" "), script }: Invocation): boolean {
  if (!program.startsWith("mongo")) {
    return (/mongo/i.test(code) && wipesMongo(code)) || (/redis/i.test(code) && REDIS_CALL.test(code));
  }
  const isInline = args.some((arg) => arg.startsWith("--eval"));
  if (!(isInline ? wipesMongo(code) : script.satisfies(wipesMongo))) return false;
  const [database = ""] = parseOptions(args, listOf("--eval --host --port -u -p --username --password")).operands;
  const switches = isInline ? switchesDatabase(code) : script.satisfies(switchesDatabase);
  return switches || !namesTestData(database);
}

/** For a platform's or a framework's own SQL shell. */
export function runsSqlWipe({ args, script }: Invocation): boolean {
  return args.some((arg) => SQL_SHELL.test(arg)) && (args.some(wipesSql) || script.satisfies(holdsSqlWipe));
}

export function deletesEveryKey({ program, args, operandsFrom, script }: Invocation): boolean {
  const [verb, ...rest] = parseOptions(args, REDIS_VALUED).operands;
  switch (verb?.toLowerCase()) {
    case undefined:
      return !args.includes("--scan") && script.satisfies(flushesRedis);
    case "flushall":
    case "flushdb":
      // `dangerous_command` has this one.
      return program !== "redis-cli";
    case "eval":
      return flushesRedis(rest.map((word) => (word === "*" ? "'keys','*'" : word)).join(" "));
    case "del":
    case "unlink":
      return (operandsFrom !== undefined || /[$`]/.test(rest.join())) && script.satisfies(listsAllKeys);
    default:
      return false;
  }
}

function wipesSql(text: string): boolean {
  const sql = text.replace(/^--\w+=/, "");
  return looksLikeSql(`${sql};`) && parseSql(sql).some(({ changes }) => changes.some(({ everyRow }) => everyRow));
}

/** Piped SQL is the whole input, a quoted string, or the lines of a heredoc. */
function holdsSqlWipe(script: string): boolean {
  const quoted = (script.match(/'[^']*'|"[^"]*"/g) ?? []).map((text) => text.slice(1, -1));
  return [script, script.slice(script.indexOf("\n", script.indexOf("<<"))), ...quoted].some(wipesSql);
}

function listsAllKeys(script: string): boolean {
  return LISTS_ALL_KEYS.test(script);
}

function switchesDatabase(code: string): boolean {
  return /getSiblingDB|getMongo|\buse\b/.test(code);
}
