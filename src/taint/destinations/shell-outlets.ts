import { codeOf, pathsInCode } from "../../classify/programs/code.js";
import { networkOf } from "../../classify/shell/hosts.js";
import type { ShellCommand, ShellScript } from "../../classify/shell/types.js";
import type { CallContext } from "../call-context.js";
import { holdersOf } from "./holders.js";
import type { Occurrence, Outlet } from "./outlet.js";
import {
  fileOutletsFor,
  filesWrittenBy,
  ignoresInput,
  publishesInput,
  SETS_VARIABLES,
  serviceOutletOf,
  TEXT_PROGRAMS,
  usesLocally,
  writesGitMessage,
} from "./programs.js";
import { signsInWord } from "./sign-in.js";
import { repositoryFolderOf } from "./staging.js";

const WRITES_IN_CODE = /write|append|dump|put_contents|["'][wa]b?["']/i;
const APPLIES_PATCH = /^(?:patch|apply_patch|git apply)\b/;
const EXPANDS = /[$`]/;
const PIPE = /(?<!\|)\|(?!\|)|>\(/;

/** Where a shell call takes one value. Every host that the call names counts, since any command may relay it. */
export function shellOutletsOf(context: CallContext, { value, argument }: Occurrence): Outlet[] {
  const { call, server } = context;
  const scripts = call.commands.filter(({ guessed }) => !guessed).map(({ script }) => script);
  const holding = scripts.filter(({ source }) => source.includes(value));
  const isVariable = /^env(?:ironment)?\b/i.test(argument);
  const flows = (holding.length > 0 ? holding : scripts).map((script) => flowOf(value, script, isVariable));
  const reached = flows.flatMap((flow) => flow.reached);
  const outlets = flows.flatMap((flow) => outletsOfFlow(flow, context));

  const isSignIn = ({ args }: ShellCommand): boolean =>
    args.every((word, at) => !word.includes(value) || signsInWord(word, args[at - 1] ?? "", value));
  const signsIn =
    flows.every(({ isPrinted }) => !isPrinted) && reached.every((one) => !networkOf(one) || isSignIn(one));
  for (const { host, known } of call.hosts) outlets.push({ kind: "host", host, known, signsIn });
  const isElsewhere = call.site === undefined || (holding.length === 0 && !isVariable);
  return isElsewhere ? [...outlets, { kind: "unknown", name: server }] : outlets;
}

interface Flow {
  /** The commands that are handed the value, and those that may get it from them. */
  readonly reached: readonly ShellCommand[];
  readonly holders: ReadonlySet<ShellCommand>;
  /** True if it travels as text, and not only as a word or a variable of the program that uses it. */
  readonly isPrinted: boolean;
}

function flowOf(value: string, script: ShellScript, isVariable: boolean): Flow {
  const { commands, source } = script;
  const { inWords, onInput, isAssigned } = isVariable
    ? { inWords: [], onInput: [], isAssigned: true }
    : holdersOf(value, script);
  const holders = new Set([...inWords, ...onInput, ...(isAssigned ? commands.filter(mayShowVariables) : [])]);
  const passesOn = (command: ShellCommand): boolean =>
    holders.has(command) &&
    printsText(command) &&
    (PIPE.test(source) || !command.redirects.some(({ writes }) => writes));
  const first = commands.findIndex(passesOn);
  const later = first < 0 ? [] : commands.slice(first + 1).filter((command) => takesOutput(command, source));
  const isPrinted = onInput.length > 0 || [...holders].some(printsText);
  return { reached: [...new Set([...holders, ...later])], holders, isPrinted };
}

function outletsOfFlow({ reached, holders }: Flow, context: CallContext): Outlet[] {
  const outlets = reached.flatMap((command): Outlet[] => {
    const { program, text } = command;
    const service = serviceOutletOf(command);
    if (service) return [service];
    if (writesGitMessage(command)) return [{ kind: "commit", path: repositoryFolderOf(command, context) }];
    if (APPLIES_PATCH.test(text)) return [{ kind: "file", path: repositoryFolderOf(command, context), isLocal: false }];
    if (printsText(command)) return filesWrittenBy(command, context);
    if (usesLocally(command) || networkOf(command)) return [];
    const opened = codeOf(command).some((code) => WRITES_IN_CODE.test(code)) ? pathsInCode(command) : [];
    const names = opened.map(({ written }) => written);
    const files = [
      ...fileOutletsFor(names, command, context),
      ...(holders.has(command) ? [] : filesWrittenBy(command, context)),
    ];
    return files.length > 0 ? files : [{ kind: "unknown", name: program }];
  });
  // A filter such as `rev` or `cut` can show a secret in a form that is not masked.
  const last = reached.findLast(printsText);
  const isShown = last && last === reached.at(-1) && filesWrittenBy(last, context).length === 0;
  return isShown ? [...outlets, { kind: "output", name: last.program }] : outlets;
}

function printsText(command: ShellCommand): boolean {
  return TEXT_PROGRAMS.has(command.program) || command.program === "" || printsEnvironment(command);
}

function printsEnvironment({ program, args, text }: ShellCommand): boolean {
  return program === "printenv" || (SETS_VARIABLES.has(program) && args.length === 0 && text === program);
}

/** Only what could make a variable public or permanent counts. Any other program is taken to use it. */
function mayShowVariables(command: ShellCommand): boolean {
  const { program, args } = command;
  if (printsEnvironment(command) || program === "envsubst") return true;
  const passesText = printsText(command) || publishesInput(command) || writesGitMessage(command);
  return passesText && (args.some((word) => EXPANDS.test(word)) || (program === "cat" && args.length === 0));
}

function takesOutput(command: ShellCommand, source: string): boolean {
  const { program, args } = command;
  // A bare redirection stands for a group, as in `{ echo a; echo b; } > file`.
  if (program === "" || args.some((word) => EXPANDS.test(word))) return true;
  if (writesGitMessage(command)) return args.includes("-") || args.some((word) => /^(?:-F|--file=)-$/.test(word));
  return PIPE.test(source) && !ignoresInput(command) && !/^(?:echo|printf|cd|chmod|mkdir|ls|rm|touch)$/.test(program);
}
