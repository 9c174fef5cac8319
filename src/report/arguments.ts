import type { Targets } from "../audit/record.js";
import { attempt } from "../util/errors.js";
import { isObject, type JsonObject } from "../util/json-value.js";
import type { Call } from "./calls.js";
import { shorten } from "./format.js";

const MAX_VALUE_LENGTH = 100;
const MAX_DEPTH = 3;
/** A string, or the mark that the log leaves where it cut a list of members short. */
const STRING_OR_CUT = /("(?:[^"\\]|\\.)*")|(?:, )?\u2026/g;
const PATH_NAME = /path|file|dir|folder|cwd|^(?:source|src|destination|dest)$/i;
const FILE_CONTENT_NAME = /content|^(?:text|data|edits|patch|diff|(?:old|new)_?(?:text|str|string))$/i;
const COMMAND_NAME = /^(?:command|cmd|script|args|argv)$/i;

/** The arguments that a call's targets do not show already, such as `force: true`. */
export function notableArguments({ args_summary, targets }: Call): string[] {
  const args: unknown = attempt(() => JSON.parse(args_summary.replace(STRING_OR_CUT, "$1")));
  if (!isObject(args)) return [];
  return members(args)
    .filter(([name, value]) => !isShownElsewhere(name, value, targets))
    .map(([name, value]) => ({ name, json: JSON.stringify(value) }))
    .sort((a, b) => weightOf(a.json) - weightOf(b.json))
    .map(({ name, json }) => `${name}: ${shorten(json, MAX_VALUE_LENGTH)}`);
}

function members(object: JsonObject, depth = 1): [name: string, value: unknown][] {
  return Object.entries(object).flatMap(([name, value]): [string, unknown][] => {
    if (!isObject(value) || depth === MAX_DEPTH) return [[name, value]];
    return members(value, depth + 1).map(([inner, item]) => [`${name}.${inner}`, item]);
  });
}

/** A line that is cut to fit keeps its end, so prose goes first and a switch that is on goes last. */
function weightOf(json: string): number {
  return json === "true" ? 2 : json.length <= MAX_VALUE_LENGTH ? 1 : 0;
}

function isShownElsewhere(name: string, value: unknown, { paths, commands, hosts }: Targets): boolean {
  if (typeof value === "boolean" || typeof value === "number") return false;
  if (value === null || value === "") return true;
  if (paths !== undefined && (PATH_NAME.test(name) || FILE_CONTENT_NAME.test(name))) return true;
  if (commands !== undefined && COMMAND_NAME.test(name)) return true;
  return [paths, commands, hosts].some((names) => names?.includes(value as string));
}
