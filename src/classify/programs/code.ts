import type { PathMention } from "../paths/resolve.js";
import type { ShellCommand } from "../shell/types.js";

const INTERPRETER = /^(?:python[\d.]*|py|node|deno|bun|ruby|perl|php)$/;
const CODE_OPTION = /^(?:-[a-z]{0,3}[cer]|-p|--eval|eval)$/;
/** A call to `open`, `readFileSync` or their kin, and its first string. */
const OPENED_FILE =
  /\b(open|Path|expanduser|copy(?:2|file|tree)?|cpSync|(?:read|write|append|copy)File(?:Sync)?|file_(?:get|put)_contents|File\.(?:read|write)|dotenv_values)\([^"'`\n]{0,40}["'`]([^"'`\n]+)["'`]/g;
/** What follows that string: a second one, or a method that writes. */
const SECOND_STRING = /^, ?(?:mode=)?["'`]([^"'`\n]+)/;
const WRITES = /^(?:, ?(?:mode=)?["'][wax][bt+]*["']|\)\.write_)/;
const NETWORK_CALL =
  /\b(?:urlopen|urlretrieve|fetch|(?:requests|httpx|axios|https?)(?:["']\))?\.(?:get|post|put|patch|request))\(/;

/** True if the argument at this position is code in another language, as after `python -c`. */
export function isCode({ program, args }: ShellCommand, at: number): boolean {
  return CODE_OPTION.test(args[at - 1] ?? "") && INTERPRETER.test(program);
}

/** The files that inline code plainly opens. The code is not parsed, so a path that it computes is missed. */
export function pathsInCode(command: ShellCommand): PathMention[] {
  const opened = codeOf(command).flatMap((code) => [...code.matchAll(OPENED_FILE)]);
  return opened.flatMap(({ 0: whole, 1: call = "", 2: written = "", index, input }): PathMention[] => {
    const rest = input.slice(index + whole.length);
    const writes = /write|append|put_/.test(call) || WRITES.test(rest);
    const second = /^co?p/.test(call) && SECOND_STRING.exec(rest)?.[1];
    const copy = second ? [{ written: second, access: "write" } as const] : [];
    return [{ written, access: writes ? "write" : "read" }, ...copy];
  });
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
