import type { PathMention } from "../paths/resolve.js";
import type { ShellCommand } from "../shell/types.js";

const INTERPRETER = /^(?:python[\d.]*|py|node|deno|bun|ruby|perl|php)$/;
const CODE_OPTION = /^(?:-[a-z]{0,3}[cer]|-p|--eval|eval)$/;
/** The first string in a call to `open`, `readFileSync` or their kin. */
const OPENED_FILE =
  /\b(?:open|Path|expanduser|copy(?:file|tree)?|(?:read|write|append|copy)File\w{0,4}|file_get_contents)\([^"'`\n]{0,40}["'`]([^"'`\n]+)["'`]/g;
const NETWORK_CALL =
  /\b(?:urlopen|urlretrieve|fetch|(?:requests|httpx|axios|https?)\.(?:get|post|put|patch|request))\(/;

/** True if the argument at this position is code in another language, as after `python -c`. */
export function isCode({ program, args }: ShellCommand, at: number): boolean {
  return CODE_OPTION.test(args[at - 1] ?? "") && INTERPRETER.test(program);
}

/** The files that inline code plainly opens. The code is not parsed, so a path that it computes is missed. */
export function pathsInCode(command: ShellCommand): PathMention[] {
  const opened = codeOf(command).flatMap((code) => [...code.matchAll(OPENED_FILE)]);
  return opened.map(([, written = ""]) => ({ written, access: "read" }));
}

/** The URLs in inline code that makes a request, or undefined if it makes none. */
export function urlsInCode(command: ShellCommand): string[] | undefined {
  const requesting = codeOf(command).filter((code) => NETWORK_CALL.test(code));
  return requesting.length === 0
    ? undefined
    : requesting.flatMap((code) => code.match(/\bhttps?:\/\/[^\s"'`]+/g) ?? []);
}

/** The inline code that a command is given, in a language other than the shell's. */
export function codeOf(command: ShellCommand): string[] {
  return command.args.filter((_, at) => isCode(command, at)).concat(command.code ?? []);
}
