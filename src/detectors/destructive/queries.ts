import { redisCommandsOf } from "../../classify/programs/redis.js";
import { parseOptions } from "../../classify/shell/options.js";
import { namesTestData } from "../../classify/test-names.js";
import { listOf } from "../../classify/words.js";
import type { Invocation } from "./row.js";

const EVERYTHING = String.raw`\(\s*(?:\{\s*\}\s*[,)]|\))`;
const MONGO_WIPE = new RegExp(
  String.raw`\.(?:drop_?(?:Database|Collection)\s*\(|drop\s*\(\s*\)|(?:(?:delete|update)_?Many|remove)\s*${EVERYTHING})` +
    String.raw`|\bdropDatabase["']?\s*:`,
  "i",
);
const REDIS_CALL = /\.flush_?(?:all|db)\s*\(/i;
/** At the start of a line or a quoted string, or as the command of a Lua script. */
const FLUSH_COMMAND = /(?:^|["']|\\n)[ \t]{0,20}flush(?:all|db)\b/im;
const LUA_DELETES = /["'](?:del|unlink)["']/i;
const LUA_LISTS_ALL = /["']keys["']\s*,\s*["']\*["']/i;
const LISTS_ALL_KEYS = /\bkeys\s+["'\\]?\*["']?(?![^\s)`|])|--scan\b(?!\s+--pattern[\s=]["']?[^*"'])/i;
const MONGO_VALUED = listOf("--eval --host --port -u -p --username --password --authenticationDatabase");
const SWITCHES_DATABASE = /getSiblingDB|getMongo|\buse\b/;
const CONSOLE = /^(?:shell|shell_plus|runner|r|tinker)$/;
const MODEL_WIPE = /\.objects\.all\(\)\.delete\(\)|\b[A-Z]\w{0,80}(?:\.all)?\.(?:delete|destroy)_all\b|::truncate\(\)/;

/** True if code for MongoDB's shell or drivers drops a collection, or changes every document in one. */
export function wipesMongo(code: string): boolean {
  return MONGO_WIPE.test(code);
}

export function flushesRedis(commands: string): boolean {
  return FLUSH_COMMAND.test(commands) || (LUA_DELETES.test(commands) && LUA_LISTS_ALL.test(commands));
}

/** For MongoDB's shell, and for an interpreter whose inline code names MongoDB or Redis. */
export function runsWipe({ program, args, code: input = "" }: Invocation): boolean {
  const code = [...args, input].join(" ");
  if (!program.startsWith("mongo")) {
    return (/mongo/i.test(code) && wipesMongo(code)) || (/redis/i.test(code) && REDIS_CALL.test(code));
  }
  const [database = ""] = parseOptions(args, MONGO_VALUED).operands;
  return wipesMongo(code) && (SWITCHES_DATABASE.test(code) || !namesTestData(database));
}

/** For the console of Django, Rails or Laravel. */
export function emptiesModel({ args, code = "" }: Invocation): boolean {
  return args.some((arg) => CONSOLE.test(arg)) && [...args, code].some((text) => MODEL_WIPE.test(text));
}

/** `dangerous_command` blocks `FLUSHALL` itself. These are the other ways to the same end. */
export function deletesEveryKey(invocation: Invocation): boolean {
  const { operandsFrom, script } = invocation;
  return redisCommandsOf(invocation).some(([verb = "", ...rest]) => {
    if (/^eval$/i.test(verb)) return flushesRedis(rest.map((word) => (word === "*" ? "'keys','*'" : word)).join(" "));
    const hasListedKeys = operandsFrom !== undefined || /[$`]/.test(rest.join());
    return /^(?:del|unlink)$/i.test(verb) && hasListedKeys && script.satisfies(listsAllKeys);
  });
}

function listsAllKeys(script: string): boolean {
  return LISTS_ALL_KEYS.test(script);
}
