import { posix } from "node:path";
import type { Environment } from "./environment.js";
import type { Machine, ShellCommand } from "./types.js";

/** What the commands of one shell process share: its machine, and the folder that `cd` has moved it to. */
export interface ShellProcess {
  exported?: Environment;
  folder?: string;
  folderIsGuess?: boolean;
  readonly machine?: Machine;
}

const ENTERS = new Set(["cd", "pushd", "chdir", "set-location", "push-location", "sl"]);

const ABSOLUTE = /^(?:[/\\~$%]|[a-z]:)/i;
/** Every later command carries the folder, so it must not grow with the script. */
export const MAX_FOLDER_LENGTH = 512;

/** Notes where a `cd` leads. After `cd -` or `popd`, that is taken to be where the script started. */
export function followFolder({ program, args, argsAreGuess }: ShellCommand, shell: ShellProcess): void {
  if (program === "popd" || program === "pop-location") {
    shell.folder = undefined;
    shell.folderIsGuess = true;
  }
  if (!ENTERS.has(program)) return;
  const operands = args.filter((arg) => arg === "-" || !arg.startsWith("-"));
  const target = operands.at(-1) ?? "~";
  const folder = inFolder(target, shell.folder);
  const short = folder.length > MAX_FOLDER_LENGTH ? posix.normalize(folder) : folder;
  shell.folder = target === "-" || short.length > MAX_FOLDER_LENGTH ? undefined : short;
  const isGuess = argsAreGuess || operands.length > 1 || shell.folder === undefined;
  shell.folderIsGuess = isGuess || (shell.folderIsGuess && !ABSOLUTE.test(target));
}

/** A path as it is written, from where the script starts. The disk is not looked at. */
export function inFolder(path: string, folder: string | undefined): string {
  return folder === undefined || ABSOLUTE.test(path) ? path : `${folder}/${path}`;
}
