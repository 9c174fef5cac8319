import { exert } from "../../util/effort.js";
import { readDatabaseInput } from "./databases.js";
import { deferTrap } from "./deferred.js";
import { EMPTY_ENVIRONMENT, followExports, withAssignments } from "./environment.js";
import { followFiles } from "./flow.js";
import { followFolder, type ShellProcess } from "./folder.js";
import type { Inner } from "./inner.js";
import { findCode } from "./interpreters.js";
import { outputOf } from "./output.js";
import { lost } from "./route.js";
import {
  concatenate,
  type Data,
  isDownloadedCode,
  type Scope,
  type Syntax,
  spend,
  UNKNOWN,
  type Word,
} from "./scope.js";
import type { ShellCommand } from "./types.js";
import { followVariables } from "./variables.js";
import { unwrap } from "./wrappers.js";

/** `${RM:-rm}`. */
const DEFAULT_VALUE = /^\$\{\w+:?[-=]([\w.-]+)\}$/;
const RESETS_ENVIRONMENT = /^(?:sudo|doas|pkexec|run0|su|runuser)$/;

/** Records one command and whatever it runs in turn, and gives what is known of its output. */
export function invoke(words: readonly Word[], scope: Scope, syntax: Syntax = "bash"): Data {
  const [name] = words;
  if (!name && scope.redirects.length === 0) return UNKNOWN;
  exert(50 + 5 * words.length);
  const program = programName(name?.text ?? "");
  const args = words.slice(1);
  const { own = args, inner = [], code } = unwrap(program, args, scope) ?? findCode(program, words, scope) ?? {};
  const download =
    syntax === "bash" && isDownloadedCode(name) ? name : inner.map((each) => each.code).find(isDownloadedCode);
  const command: ShellCommand = {
    program,
    args: own.map(({ text }) => text),
    written: asWritten(program, name, own),
    text: args.reduce((line, { text }) => `${line} ${text === "" || /\s/.test(text) ? `'${text}'` : text}`, program),
    redirects: scope.redirects,
    servesGroup: scope.servesGroup,
    isCaptured: scope.isCaptured,
    folder: scope.shell.folder,
    folderIsGuess: scope.shell.folderIsGuess,
    route: scope.shell.route,
    argsAreGuess: scope.isGuess || words.some((word) => word.isGuess),
    machine: scope.shell.machine,
    carrier: scope.shell.carrier,
    via: scope.via,
    operandsFrom: scope.operandsFrom ?? (syntax === "windows" ? scope.stdin.producer : undefined),
    pipedFrom: scope.stdin.producer,
    runsDownload: download?.download,
    environment: withAssignments(scope.shell.exported ?? EMPTY_ENVIRONMENT, scope.assignments ?? []),
    after: scope.after,
    code,
    forksItself: scope.forked && name !== undefined && name.text === scope.functionName,
  };
  // Each command's subject repeats these words, so they are charged to the budget once for each command.
  if (!spend(scope, lengthOf(command.via) + lengthOf(command.runsDownload?.written ?? []))) return UNKNOWN;
  scope.state.commands.push(command);
  scope.state.inOpenBranches.push(command);
  followVariables(command, scope);
  followExports(command, scope.shell);
  followFolder(command, scope);
  readDatabaseInput(command, args, scope);
  const files = followFiles(command, args, scope);
  if (inner.length === 0) return outputOf(command, words, files, scope);
  const run = (outer: Scope): Data =>
    inner.reduce((output, each) => concatenate(output, runInner(each, command, outer)), UNKNOWN);
  return program === "trap" ? deferTrap(scope, run) : run(scope);
}

function runInner(inner: Inner, wrapper: ShellCommand, outer: Scope): Data {
  const { words, code, syntax } = inner;
  if (!spend(outer, wrapper.text.length) || isDownloadedCode(code)) return UNKNOWN;
  const feeder = inner.operandsFrom === "stdin" ? outer.stdin.producer : undefined;
  const isShown = inner.shown || code?.resolved || code?.template;
  const scope: Scope = {
    ...outer,
    depth: outer.depth + 1,
    shell: inner.sharesShell ? outer.shell : childShell(inner, wrapper),
    assignments: inner.sharesShell ? outer.assignments : undefined,
    interpreter: inner.sharesShell || inner.sharesVariables ? outer.interpreter : {},
    isGuess: Boolean(
      outer.isGuess || inner.isGuess || code?.isGuess || code?.template || (feeder && outer.stdin.isGuess),
    ),
    stdin: code === outer.stdin || inner.operandsFrom ? UNKNOWN : outer.stdin,
    redirects: [],
    parameters: inner.sharesShell ? outer.parameters : [],
    after: undefined,
    via: isShown ? [...outer.via, ...(feeder ? [...feeder.written, "|"] : []), ...wrapper.written] : outer.via,
    operandsFrom: inner.operandsFrom === "wrapper" ? wrapper : (feeder ?? outer.operandsFrom),
  };
  if (words) return invoke(words, scope);
  const source = code?.text ?? code?.template;
  return source === undefined || !syntax ? UNKNOWN : scope.state.readScript(source, scope, syntax);
}

function childShell(inner: Inner, wrapper: ShellCommand): ShellProcess {
  const { program, args, environment, folder, folderIsGuess, route, machine, carrier } = wrapper;
  const inherits = !inner.machine && !RESETS_ENVIRONMENT.test(program);
  return {
    folder,
    folderIsGuess: folderIsGuess || inner.folderIsGuess,
    route: inner.folderIsGuess ? lost(route) : route,
    machine: inner.machine ?? machine,
    carrier: inner.machine ? wrapper : carrier,
    exported: withAssignments(inherits ? environment : EMPTY_ENVIRONMENT, args),
  };
}

function programName(word: string): string {
  if (word.startsWith("$(") || word.startsWith("(") || word.startsWith("`")) return word;
  const name = word.slice(Math.max(word.lastIndexOf("/"), word.lastIndexOf("\\")) + 1).toLowerCase();
  return DEFAULT_VALUE.exec(name)?.[1] ?? name.replace(/^@|\.(?:exe|com|cmd)$/g, "");
}

/** The words with variables unresolved. Exceptions match these, because a resolved value is only our guess. */
function asWritten(program: string, name: Word | undefined, args: readonly Word[]): string[] {
  if (name?.resolved) return [name.written, program, ...args.map(({ text }) => text)];
  const words = [program];
  for (const { text, written } of args) if (written !== "" || text === "") words.push(written);
  return words;
}

function lengthOf(words: readonly string[]): number {
  return words.reduce((length, word) => length + word.length + 1, 0);
}
