import { abbreviates, parseOptions } from "../shell/options.js";
import type { ShellCommand } from "../shell/types.js";
import { hasWindowsPath, isParameter } from "../shell/windows.js";
import { setOf } from "../words.js";

/** The arguments of `rm` or one of its kin. */
export interface Remover {
  readonly recursive: boolean;
  readonly forced: boolean;
  readonly asks: boolean;
  readonly targets: readonly string[];
  /** True if an option narrows or widens the targets, as `-Exclude` does. */
  readonly isFiltered?: boolean;
}

const UNIX_REMOVERS = setOf("rm grm srm shred unlink");
/** Packages that always remove whole folders. */
const TREE_REMOVERS = /^(?:rimraf|del-cli|premove|rmrf)(?:@.*)?$/;
const RUNS_PACKAGES = /^(?:pnpm|yarn|bun)$/;
const WINDOWS_REMOVERS = setOf("remove-item ri rd rmdir del erase");
const CMD_SWITCHES = /^(?:\/[a-z](?::[^\s/]+)?)+$/i;
/** In PowerShell, `rm` is `Remove-Item`, and `-Force` is no cluster of letters. */
const POWERSHELL_PARAMETER = /^-(?:fo|forc?e?|rec\w*|path|literalpath|filter|erroraction|verbose|confirm)(?::|$)/i;
const ERROR_ACTION = /^-(?:erroraction|ea)$/i;
const POWERSHELL_FILTER = /^-(?:filter|include|exclude)$/i;

export function readRemover({ program, args }: Pick<ShellCommand, "program" | "args">): Remover | undefined {
  if (RUNS_PACKAGES.test(program) && TREE_REMOVERS.test(args[0] ?? ""))
    return readRemover({ program: "rimraf", args: args.slice(1) });
  if (WINDOWS_REMOVERS.has(program)) return readWindowsRemover(args);
  if (!UNIX_REMOVERS.has(program) && !TREE_REMOVERS.test(program)) return undefined;
  const powerShell = readWindowsRemover(args.filter((arg) => POWERSHELL_PARAMETER.test(arg)));
  const words = args.filter((arg, at) => !POWERSHELL_PARAMETER.test(arg) && !ERROR_ACTION.test(args[at - 1] ?? ""));
  const { options, operands } = parseOptions(words, program === "shred" ? ["-n", "-s"] : []);
  const has = (letters: RegExp, long: string): boolean =>
    options.some(({ name }) => letters.test(name) || abbreviates(name, long));
  if (TREE_REMOVERS.test(program) && has(/^-d$/, "--dry-run")) return undefined;
  return {
    recursive: has(/^-[rR]$/, "--recursive") || TREE_REMOVERS.test(program) || powerShell?.recursive === true,
    forced: has(/^-f$/, "--force") || powerShell?.forced === true,
    asks: has(/^-i$/, "--interactive"),
    targets: operands.map((path) => (hasWindowsPath(path) ? path.replaceAll("\\", "/") : path)),
  };
}

function readWindowsRemover(args: readonly string[]): Remover | undefined {
  if (args.some((arg) => arg.startsWith("-") && isParameter(arg, "whatif", 2))) return undefined;
  const switches = args.flatMap((arg) => (CMD_SWITCHES.test(arg) ? arg.toLowerCase().split("/") : []));
  const has = (parameter: string, shortest: number): boolean =>
    args.some((arg) => !arg.startsWith("/") && isParameter(arg, parameter, shortest));
  const isValue = (at: number): boolean =>
    [ERROR_ACTION, POWERSHELL_FILTER].some((name) => name.test(args[at - 1] ?? ""));
  const targets = args
    .filter((arg, at) => !CMD_SWITCHES.test(arg) && !arg.startsWith("-") && !isValue(at))
    .flatMap((arg) => arg.replaceAll("\\", "/").split(","))
    .filter((path) => path !== "");
  return {
    recursive: switches.includes("s") || has("recurse", 1),
    forced: switches.includes("q") || switches.includes("f") || has("force", 2),
    asks: switches.includes("p"),
    targets,
    isFiltered: args.some((arg) => POWERSHELL_FILTER.test(arg)),
  };
}
