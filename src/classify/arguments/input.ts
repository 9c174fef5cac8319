import { quoteForShell } from "../../util/quote.js";
import { parseShell } from "../shell/parse.js";
import type { ShellScript } from "../shell/types.js";
import type { Argument } from "../types.js";
import { keyName } from "./leaves.js";

const STDIN_KEY = /^(?:stdin|standardinput)(?:text|data|contents?|input|string)?$/;

/** True for an argument that can only be a command's standard input. */
export function isStdinKey(key: string): boolean {
  return STDIN_KEY.test(keyName(key));
}

/** Beside a command, `input` may be the same. */
export function mayBeStdinKey(key: string): boolean {
  return /input|std/i.test(key) && (isStdinKey(key) || /^input(?:text|data)?$/.test(keyName(key)));
}

/** The texts that a call pipes into its commands. */
export function inputOf(args: readonly Argument[]): string[] {
  return args.filter(({ key }) => mayBeStdinKey(key)).map(({ value }) => value);
}

/** Reads the input as a here-string, so that it is code to `bash`, SQL to `psql` and mere text to `cat`. */
export function parseWithInput(line: string, input: string): ShellScript {
  return { ...parseShell(`{ ${line}\n} <<< ${quoteForShell(input)}`), source: line };
}
