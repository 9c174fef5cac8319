import { posix } from "node:path";
import { OWN_FOLDER } from "../paths/spelling.js";
import type { Environment } from "./environment.js";
import { CLOSED, lost, type Route } from "./route.js";
import type { Scope } from "./scope.js";
import type { FileName, Machine, ShellCommand } from "./types.js";

/** Where `cd` has moved a shell to, as a path from where the script starts. */
export interface WorkingFolder {
  folder?: string;
  folderIsGuess?: boolean;
  route: Route;
}

/** What the commands of one shell process share. */
export interface ShellProcess extends WorkingFolder {
  exported?: Environment;
  /** Where it was before its last move. Each move makes a new one. */
  previous?: WorkingFolder;
  /** The top of the stack that `pushd` keeps. */
  pushed?: WorkingFolder & { readonly below: ShellProcess["pushed"] };
  /** True if that stack may hold more, as after a `pushd` in a branch. */
  mayHavePushedMore?: boolean;
  /** Stands for the last code that it has sourced or evaluated. */
  lastSourced?: symbol;
  isInLoop?: boolean | undefined;
  /** True after `set -e`. */
  exitsOnError?: boolean;
  readonly machine?: Machine;
  readonly carrier?: ShellCommand | undefined;
}

const ENTERS = /^(?:cd|chdir|set-location|sl)$/;
const PUSHES = /^(?:pushd|push-location)$/;
const POPS = /^(?:popd|pop-location)$/;
const LEAVES_LOOP = /^(?:continue|break)$/;
const ERREXIT = /(?:^| )([-+])(?:\w{0,8}e|\w{0,8}o errexit)/;

const ABSOLUTE = /^(?:[/\\~$%]|[a-z]:)/i;
/** Every later command carries the folder, so it must not grow with the script. */
export const MAX_FOLDER_LENGTH = 512;
/** Stands for the folder in which the script starts, once it has moved on. No shell accepts this spelling. */
const START = `$\{PWD@start}`;

export function changesFolder(program: string): boolean {
  return ENTERS.test(program) || PUSHES.test(program) || POPS.test(program);
}

/** Notes where a `cd` or one of its kin leads, and what ends the shell's way. */
export function followFolder(command: ShellCommand, { shell, functionName, survivesErrors }: Scope): void {
  const { folder, folderIsGuess, route, pushed } = shell;
  const { program, args } = command;
  const errexit = program === "set" ? ERREXIT.exec(args.join(" ")) : undefined;
  if (errexit) shell.exitsOnError = errexit[1] === "-";
  const leaves = program === "return" ? functionName !== undefined : shell.isInLoop && LEAVES_LOOP.test(program);
  if (leaves || program === "exit") shell.route = CLOSED;
  if (program === "dirs" && args.includes("-c")) forgetPushed(shell);
  if (!changesFolder(program)) return;
  const next = POPS.test(program) ? popped(command, shell) : entered(command, shell);
  if (POPS.test(program)) shell.pushed = pushed?.below;
  if (POPS.test(program) && args.length > 0) forgetPushed(shell);
  if (PUSHES.test(program)) {
    const isSure = isPlain(args);
    shell.pushed = {
      folder,
      folderIsGuess: folderIsGuess || !isSure,
      route: isSure ? route : lost(route),
      below: pushed,
    };
  }
  shell.previous = { folder, folderIsGuess, route };
  shell.folder = next.folder;
  shell.folderIsGuess = next.folderIsGuess;
  const mustSucceed = shell.exitsOnError && !survivesErrors;
  shell.route = mustSucceed && next.route.kind === "cd" ? { ...next.route, outcome: "succeeds" } : next.route;
}

export function forgetPushed(shell: ShellProcess): void {
  shell.pushed = undefined;
  shell.mayHavePushedMore = true;
}

function entered(command: ShellCommand, shell: ShellProcess): WorkingFolder {
  const { program, args, written, argsAreGuess } = command;
  const { route: from, previous } = shell;
  const operands = args.filter((arg) => arg === "-" || !arg.startsWith("-"));
  const targets = operands.length > 0 ? operands.map((operand) => operand.replace(OWN_FOLDER, ".")) : ["~"];
  const target = targets.at(-1) ?? "";
  const isOneWord = targets.length === 1 || (written.length === 2 && !targets.includes("-"));
  const isUnclear = argsAreGuess || !isOneWord || (PUSHES.test(program) && !isPlain(args));
  // If the last `cd` failed, this leads to a folder from before the script.
  if (target === "-")
    return { folder: previous?.folder, folderIsGuess: true, route: back(from, !isUnclear && previous) };
  const long = inFolder(target, shell.folder);
  const folder = long.length > MAX_FOLDER_LENGTH ? posix.normalize(long) : long;
  if (folder.length > MAX_FOLDER_LENGTH) return { folderIsGuess: true, route: lost(from) };
  const folderIsGuess = isUnclear || targets.length > 1 || (shell.folderIsGuess && !ABSOLUTE.test(target));
  return { folder, folderIsGuess, route: isUnclear ? lost(from) : { kind: "cd", from, command, targets } };
}

/** A shell whose folder is in doubt may have skipped a `pushd`. */
function popped({ args }: ShellCommand, shell: ShellProcess): WorkingFolder {
  const { pushed, folderIsGuess, route, mayHavePushedMore } = shell;
  const isSure = pushed && args.length === 0 && !pushed.folderIsGuess && !folderIsGuess;
  const isOnlyOne = isSure && !pushed.below && !mayHavePushedMore;
  return { folder: pushed?.folder, folderIsGuess: !isSure, route: back(route, args.length === 0 && pushed, isOnlyOne) };
}

function back(from: Route, earlier: WorkingFolder | false | undefined, hasNoOtherFolder = false): Route {
  return earlier ? { kind: "back", from, to: earlier.route, hasNoOtherFolder } : lost(from);
}

/** Without a folder, or with an option or a number, `pushd` rearranges its stack. */
function isPlain(args: readonly string[]): boolean {
  return args.length === 1 && !/^[-+]/.test(args[0] ?? "");
}

/** A path as it is written, from where the script starts. The disk is not looked at. */
export function inFolder(written: string, folder: string | undefined): string {
  if (written.startsWith(START)) return written.replace(START, ".");
  const path = written.replace(OWN_FOLDER, ".");
  return folder === undefined || ABSOLUTE.test(path) ? path : `${folder}/${path}`;
}

/** The same file name for a shell that is in `actual`, and not in `assumed`. Its folder may lie below that, as with `git -C`. */
export function relocated<Name extends { readonly folder?: string | undefined }>(
  name: Name,
  assumed: string | undefined,
  actual: string | undefined,
): Name {
  const { folder } = name;
  if (folder === assumed) return { ...name, folder: actual };
  const start = assumed === undefined ? "" : `${assumed}/`;
  return folder?.startsWith(start) ? { ...name, folder: inFolder(folder.slice(start.length), actual) } : name;
}

/** The path that `realpath` prints, but for its links. */
export function fullPathOf(path: string): string {
  return ABSOLUTE.test(path) ? path : `$PWD/${path}`;
}

/** Spells a path that begins with `$PWD` so that it names the same file after a `cd`. */
export function rooted(path: string, folder = "."): string {
  const fixed = ABSOLUTE.test(folder) ? folder : `${START}/${folder}`.replace(/\/\.$/, "");
  return path.replace(OWN_FOLDER, () => fixed);
}

/** Makes a `rooted` path an ordinary one, which is read from where the script starts. */
export function unrooted(written: string, folder: string | undefined): FileName {
  return written.startsWith(START) ? { written: inFolder(written, undefined), folder: undefined } : { written, folder };
}
