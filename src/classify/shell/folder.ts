import { posix } from "node:path";
import type { Scope } from "./scope.js";
import type { ShellCommand } from "./types.js";

const ENTERS = new Set(["cd", "pushd", "chdir", "set-location", "push-location", "sl"]);
const OPTION = /^(?:-.+|\/d)$/i;
const ABSOLUTE = /^(?:[/\\~$%]|[a-z]:)/i;
/** Every later command carries the folder, so it must not grow with the script. */
const MAX_LENGTH = 512;

/** Notes where a `cd` leads. After `cd -` or `popd`, that is taken to be where the script started. */
export function followFolder({ program, args }: ShellCommand, { shell }: Scope): void {
  if (program === "popd" || program === "pop-location") shell.folder = undefined;
  if (!ENTERS.has(program)) return;
  const target = args.find((arg) => !OPTION.test(arg)) ?? "~";
  const folder = shell.folder === undefined || ABSOLUTE.test(target) ? target : `${shell.folder}/${target}`;
  const short = folder.length > MAX_LENGTH ? posix.normalize(folder) : folder;
  shell.folder = target === "-" || short.length > MAX_LENGTH ? undefined : short;
}
