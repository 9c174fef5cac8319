import { likeliestRealPath } from "../../classify/paths/resolve.js";
import { networkOf } from "../../classify/shell/hosts.js";
import type { ShellCommand, ShellScript } from "../../classify/shell/types.js";
import type { CallContext } from "../call-context.js";
import { variablesFilter } from "./filters.js";
import { flowOf, printsEnvironment, printsText } from "./flow.js";
import { holdersOf } from "./holders.js";
import type { Outlet } from "./outlet.js";
import { filesWrittenBy, isSourcing, serviceOutletOf, showsInput, writesGitMessage } from "./programs.js";
import { isContentWord } from "./sign-in.js";
import { commitBy } from "./staging.js";
import {
  filesPrintedBy,
  inputFilesOf,
  printedTransfers,
  type Transfer,
  transfersOf,
  withRedirects,
} from "./transfers.js";
import { resolveFor, usesOf } from "./uses.js";
import { referencesIn, variablesIn } from "./variables.js";

/** A quoted heredoc, an escape, or text between double or single quotes. */
const QUOTED = /<<-? ?(['"])(\w+)\1[\s\S]*?(?:\n\t*\2\b|$)|\\.|"(?:[^"\\]|\\.)*"?|'[^']*'?/g;
/** `export $(grep -v '^#' .env | xargs)`. */
const EXPORTS_OUTPUT = /^(?:\$\(|`)/;
/** These print a template with the variables filled in. */
const FILLS_IN = /^envsubst\b|^docker[ -]compose (?:\S+ ){0,8}config(?: --format \w+)?$/;
/** Tracing a variable takes a pass over the script. */
const MAX_VARIABLES = 64;

/** Where `source .env; echo "$KEY" >> README.md` takes a file's variables, other than to a program that uses them. */
export function sourcedVariablesOf(context: CallContext, isSensitive: (path: string) => boolean): Transfer[] {
  return context.call.commands.flatMap(({ guessed, script }) => {
    const commands = guessed ? [] : script.commands;
    const loaded = [...new Set(commands.flatMap((one) => usesOf(filesLoadedBy(one), one, context)))];
    const expanded = (loaded.length > 0 ? expandedIn(script) : []).flatMap(([reference, variable]) => {
      const { reached } = flowOf({ ...holdersOf(reference, script), isAssigned: false }, script);
      const outlets = reached.flatMap((command) => outletsOf(command, reference, context));
      const part = { filters: [variablesFilter([variable])], isPart: true };
      return transfersOf(loaded, outlets, isSensitive).map((transfer) => ({ ...transfer, ...part }));
    });
    const printed = commands.flatMap((command, at) => {
      if (command.machine || !(FILLS_IN.test(command.text) || (loaded.length > 0 && printsEnvironment(command))))
        return [];
      // An earlier call, or a wrapper such as `dotenv`, may have loaded it.
      const files = loaded.length > 0 ? loaded : [resolveFor(command, ".env", context)];
      const { names, template } = variablesShownBy(withRedirects(commands, at), script, context);
      return printedTransfers(files, commands, at, context, isSensitive).map((transfer) => {
        const filters = [...(names ? [variablesFilter(names)] : []), ...(transfer.filters ?? [])];
        return { ...transfer, filters, template, isPart: true };
      });
    });
    return [...expanded, ...printed];
  });
}

/** The variables that a command prints, or the file that names them. Neither is set if it prints them all. */
function variablesShownBy(
  command: ShellCommand,
  { source }: ShellScript,
  context: CallContext,
): { names?: readonly string[]; template?: string | undefined } {
  const { program, args, written, pipedFrom } = command;
  if (program !== "envsubst") return program === "printenv" && args.length > 0 ? { names: args } : {};
  if (args.length > 0) return { names: variablesIn(written.join(" ")) };
  const [template] = [
    ...usesOf(inputFilesOf(command), command, context),
    ...(pipedFrom ? filesPrintedBy(pipedFrom, context) : []),
  ];
  return template ? { template: likeliestRealPath(template) } : { names: variablesIn(source) };
}

function filesLoadedBy(command: ShellCommand): string[] {
  const { program, args, machine } = command;
  if (machine) return [];
  if (isSourcing(command)) return args.slice(0, 1);
  const substitutions = program === "export" ? args.filter((word) => EXPORTS_OUTPUT.test(word)) : [];
  return substitutions.flatMap((word) => word.split(/[\s()`|<"']+/));
}

/** Each spelling of a variable that the shell expands, with its name. */
function expandedIn({ source }: ShellScript): [string, string][] {
  const expanded = source.replace(QUOTED, (text) => (text.startsWith('"') ? text : " "));
  return [...new Map(referencesIn(expanded))].slice(0, MAX_VARIABLES);
}

function outletsOf(command: ShellCommand, reference: string, context: CallContext): Outlet[] {
  if (showsInput(command)) return [serviceOutletOf(command) ?? []].flat();
  if (writesGitMessage(command)) return [commitBy(command, context)];
  if (printsText(command)) return filesWrittenBy(command, context);
  const isContent = (word: string, at: number): boolean => isContentWord(word, command.args[at - 1] ?? "", reference);
  const hosts = /^(?:curl|wget)$/.test(command.program) && command.args.some(isContent) ? networkOf(command) : [];
  return (hosts ?? []).map(({ host, known }) => ({ kind: "host", host, known }));
}
