import { readGitCommand } from "../programs/git.js";
import { isFind, readFind } from "../shell/find.js";
import { findOption, parseOptions } from "../shell/options.js";
import type { ShellCommand } from "../shell/types.js";
import { isParameter } from "../shell/windows.js";
import { compileFind } from "./find-filter.js";
import { gitFolderOf } from "./git.js";
import { type Reading, type Target, UNKNOWN_OPERAND } from "./types.js";

/** Every command that a `find` feeds repeats them. */
const MAX_STARTS = 100;
const DELETES = /^-delete$/;
const FEEDS = /^-(?:exec|execdir|ok|okdir)$/;
const PRINTS = /^-print0?$/;

/** `find -delete`. */
export function readFindDelete(command: ShellCommand): Reading | undefined {
  if (!isFind(command.program) || !command.args.includes("-delete")) return undefined;
  return { operation: { kind: "delete", recursive: false }, ...foundBy(command, DELETES) };
}

/** What a command hands to `rm`, through `-exec`, `xargs` or a PowerShell pipeline. */
export function readListing(lister: ShellCommand, recursive: boolean): Reading {
  const { program, args, folder } = lister;
  const operation = { kind: "delete", recursive } as const;
  if (isFind(program)) return { operation, ...foundBy(lister, args.some((arg) => FEEDS.test(arg)) ? FEEDS : PRINTS) };
  if (/^(?:get-childitem|gci|dir|ls)$/.test(program)) return { operation, ...childrenOf(lister) };
  const git = program === "git" ? readGitCommand(args) : undefined;
  if (git?.subcommand !== "ls-files" || findOption(git.options, "-d", "--deleted")) {
    return { operation, targets: [{ written: UNKNOWN_OPERAND, folder }] };
  }
  const paths = git.operands.length > 0 ? git.operands : ["."];
  const targets = paths.map((written) => ({ written, folder: gitFolderOf(lister) }));
  const selection = git.options
    .map(({ name }) => name)
    .filter((name) => /^(?:-i|--ignored|--exclude-standard)$/.test(name));
  return findOption(git.options, "-o", "--others")
    ? { operation: { kind: "clean", selection, folders: true }, targets, isPartial: true }
    : { operation: { kind: "revert", staged: false }, targets, isPartial: true };
}

function foundBy(find: ShellCommand, action: RegExp): Omit<Reading, "operation"> {
  const { args, folder } = find;
  const { starts, expression } = readFind(args);
  if (starts.length > MAX_STARTS) return { targets: [{ written: UNKNOWN_OPERAND, folder }] };
  const filter = compileFind(expression, action);
  const printsOther = action === PRINTS && args.includes("-printf");
  return {
    targets: (starts.length > 0 ? starts : ["."]).map((written) => ({ written, folder, filter })),
    isPartial: find.argsAreGuess || printsOther || args.some((arg) => /^-(?:[LH]|follow)$/.test(arg)),
  };
}

/** `ls` or `Get-ChildItem`, put as the `find` that lists the same. */
function childrenOf({ program, args, folder }: ShellCommand): Omit<Reading, "operation"> {
  const patterns = args.filter((_, at) => /^-(?:filter|include)$/i.test(args[at - 1] ?? ""));
  const rest = args.filter((_, at) => !/^-(?:filter|include|exclude|depth)$/i.test(args[at - 1] ?? ""));
  const paths = parseOptions(rest).operands.map((path) => path.replaceAll("\\", "/"));
  const isDeep = program !== "ls" && args.some((arg) => isParameter(arg, "recurse"));
  // `gci -Recurse *.tmp` looks for that name in every folder.
  const bare = isDeep ? paths.filter((path) => /^[^/]*\*[^/]*$/.test(path)) : [];
  const names = [...patterns.flatMap((list) => list.split(",")), ...bare].filter((name) => name !== "");
  const starts = paths.filter((path) => !bare.includes(path));
  const filter = compileFind(
    [
      ...["-mindepth", "1", ...(isDeep ? [] : ["-maxdepth", "1"])],
      ...(args.some((arg) => /^-(?:file|directory)$/i.test(arg))
        ? ["-type", /-file\b/i.test(args.join(" ")) ? "f" : "d"]
        : []),
      ...(names.length > 0 ? ["(", ...names.flatMap((name) => ["-o", "-iname", name]).slice(1), ")"] : []),
    ],
    PRINTS,
  );
  const targetOf = (written: string): Target =>
    written.includes("*") ? { written, folder } : { written, folder, filter };
  // `ls a` prints names without their folder, so `rm` would look for them elsewhere.
  return { targets: (starts.length > 0 ? starts : ["."]).map(targetOf), isPartial: program === "ls" };
}
