import { networkOf } from "../../classify/shell/hosts.js";
import type { ShellCommand, ShellScript } from "../../classify/shell/types.js";
import type { CallContext } from "../call-context.js";
import { flowOf, printsText } from "./flow.js";
import { holdersOf } from "./holders.js";
import type { Outlet } from "./outlet.js";
import { filesWrittenBy, isSourcing, serviceOutletOf, showsInput, writesGitMessage } from "./programs.js";
import { isContentWord } from "./sign-in.js";
import { commitBy } from "./staging.js";
import { type Transfer, transfersOf } from "./transfers.js";
import { usesOf } from "./uses.js";

/** A quoted heredoc, an escape, or text between double or single quotes. */
const QUOTED = /<<-? ?(['"])(\w+)\1[\s\S]*?(?:\n\t*\2\b|$)|\\.|"(?:[^"\\]|\\.)*"?|'[^']*'?/g;
const REFERENCE = /\$(?:([A-Za-z_]\w*)|\{([A-Za-z_]\w*)\})/g;
/** `export $(grep -v '^#' .env | xargs)`. */
const EXPORTS_OUTPUT = /^(?:\$\(|`)/;
/** Tracing a variable takes a pass over the script. */
const MAX_VARIABLES = 64;

/** Where `source .env; echo "$KEY" >> README.md` takes a file's variables, other than to a program that uses them. */
export function sourcedVariablesOf(context: CallContext, isSensitive: (path: string) => boolean): Transfer[] {
  return context.call.commands.flatMap(({ guessed, script }) => {
    const files = guessed
      ? []
      : [...new Set(script.commands.flatMap((one) => usesOf(filesLoadedBy(one), one, context)))];
    if (files.length === 0) return [];
    return referencesIn(script).flatMap(([reference, variable]) => {
      const { reached } = flowOf({ ...holdersOf(reference, script), isAssigned: false }, script);
      const outlets = reached.flatMap((command) => outletsOf(command, reference, context));
      return transfersOf(files, outlets, isSensitive).map((transfer) => ({ ...transfer, variable }));
    });
  });
}

function filesLoadedBy(command: ShellCommand): string[] {
  const { program, args, machine } = command;
  if (machine) return [];
  if (isSourcing(command)) return args.slice(0, 1);
  const substitutions = program === "export" ? args.filter((word) => EXPORTS_OUTPUT.test(word)) : [];
  return substitutions.flatMap((word) => word.split(/[\s()`|<"']+/));
}

/** Each spelling of a variable that the shell expands, with its name. */
function referencesIn({ source }: ShellScript): [string, string][] {
  const expanded = source.replace(QUOTED, (text) => (text.startsWith('"') ? text : " "));
  const references = Array.from(expanded.matchAll(REFERENCE), ([text, bare, braced = ""]) => [text, bare ?? braced]);
  return [...new Map(references as [string, string][])].slice(0, MAX_VARIABLES);
}

function outletsOf(command: ShellCommand, reference: string, context: CallContext): Outlet[] {
  if (showsInput(command)) return [serviceOutletOf(command) ?? []].flat();
  if (writesGitMessage(command)) return [commitBy(command, context)];
  if (printsText(command)) return filesWrittenBy(command, context);
  const isContent = (word: string, at: number): boolean => isContentWord(word, command.args[at - 1] ?? "", reference);
  const hosts = /^(?:curl|wget)$/.test(command.program) && command.args.some(isContent) ? networkOf(command) : [];
  return (hosts ?? []).map(({ host, known }) => ({ kind: "host", host, known }));
}
