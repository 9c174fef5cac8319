import { posix } from "node:path";
import { OWN_FOLDER } from "../paths/spelling.js";
import type { Environment } from "./environment.js";
import type { FileName, Machine, ShellCommand, UncheckedCd } from "./types.js";

/** Where `cd` has moved a shell to, as a path from where the script starts. */
export interface WorkingFolder {
  folder?: string;
  folderIsGuess?: boolean;
}

/** What the commands of one shell process share. */
export interface ShellProcess extends WorkingFolder {
  exported?: Environment;
  /** Where it was before its last move. Each move makes a new one. */
  previous?: WorkingFolder;
  /** The top of the stack that `pushd` keeps. */
  pushed?: WorkingFolder & { readonly below: ShellProcess["pushed"] };
  uncheckedCd?: UncheckedCd | undefined;
  /** True after `set -e`. */
  exitsOnError?: boolean;
  readonly machine?: Machine;
}

const ENTERS = /^(?:cd|chdir|set-location|sl)$/;
const PUSHES = /^(?:pushd|push-location)$/;
const POPS = /^(?:popd|pop-location)$/;

const ABSOLUTE = /^(?:[/\\~$%]|[a-z]:)/i;
/** Every later command carries the folder, so it must not grow with the script. */
export const MAX_FOLDER_LENGTH = 512;
/** Stands for the folder in which the script starts, once it has moved on. No shell accepts this spelling. */
const START = `$\{PWD@start}`;

export function changesFolder(program: string): boolean {
  return ENTERS.test(program) || PUSHES.test(program) || POPS.test(program);
}

/** Notes where a `cd` or one of its kin leads. */
export function followFolder(command: ShellCommand, shell: ShellProcess): void {
  const { folder, folderIsGuess, pushed } = shell;
  const { program, args } = command;
  if (program === "set") shell.exitsOnError ||= args.some((arg) => /^(?:-\w{0,8}e|errexit)/.test(arg));
  if (!changesFolder(program)) return;
  const next = POPS.test(program) ? popped(command, shell) : entered(command, shell);
  if (POPS.test(program)) shell.pushed = args.length === 0 ? pushed?.below : undefined;
  if (PUSHES.test(program)) shell.pushed = { folder, folderIsGuess: folderIsGuess || !isPlain(args), below: pushed };
  const target = shell.exitsOnError || POPS.test(program) ? undefined : next.folder;
  shell.uncheckedCd = target === undefined ? undefined : { target, from: folder };
  shell.previous = { folder, folderIsGuess };
  shell.folder = next.folder;
  shell.folderIsGuess = next.folderIsGuess;
}

function entered({ args, argsAreGuess }: ShellCommand, shell: ShellProcess): WorkingFolder {
  const operands = args.filter((arg) => arg === "-" || !arg.startsWith("-"));
  const target = operands.at(-1)?.replace(OWN_FOLDER, ".") ?? "~";
  // If the last `cd` failed, this leads to a folder from before the script.
  if (target === "-") return { folder: shell.previous?.folder, folderIsGuess: true };
  const long = inFolder(target, shell.folder);
  const folder = long.length > MAX_FOLDER_LENGTH ? posix.normalize(long) : long;
  if (folder.length > MAX_FOLDER_LENGTH) return { folderIsGuess: true };
  const isGuess = argsAreGuess || operands.length > 1 || (shell.folderIsGuess && !ABSOLUTE.test(target));
  return { folder, folderIsGuess: isGuess };
}

/** A shell whose folder is in doubt may have skipped a `pushd`. */
function popped({ args }: ShellCommand, { pushed, folderIsGuess }: ShellProcess): WorkingFolder {
  const isSure = pushed && args.length === 0 && !pushed.folderIsGuess && !folderIsGuess;
  return { folder: pushed?.folder, folderIsGuess: !isSure };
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
