import { join } from "../paths/spelling.js";
import { readGitCommand } from "../programs/git.js";
import { GREP } from "../programs/grep.js";
import { isFind, readFind } from "../shell/find.js";
import { findOption } from "../shell/options.js";
import type { ShellCommand } from "../shell/types.js";
import { compileFind, PRINTS } from "./find-filter.js";
import { gitFolderOf } from "./git.js";
import { childrenOf, foundByFd, foundByGrep, orHere } from "./searches.js";
import { type Reading, UNKNOWN_OPERAND } from "./types.js";

/** Every command that a `find` feeds repeats them. */
const MAX_STARTS = 100;
const DELETES = /^-delete$/;
const FEEDS = /^-(?:exec|execdir|ok|okdir)$/;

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
  // `ls a` prints names without their folder, so `rm` would look for them elsewhere.
  if (/^(?:get-childitem|gci|dir|ls)$/.test(program))
    return { operation, targets: childrenOf(lister), isPartial: program === "ls" };
  const found = /^fd(?:find)?$/.test(program)
    ? foundByFd(lister)
    : GREP.test(program)
      ? foundByGrep(lister)
      : undefined;
  if (found && found.length <= MAX_STARTS) return { operation, targets: found, isPartial: true };
  const git = program === "git" ? readGitCommand(args) : undefined;
  if (git?.subcommand !== "ls-files" || findOption(git.options, "-d", "--deleted")) {
    return { operation, targets: [{ written: UNKNOWN_OPERAND, folder }] };
  }
  const targets = orHere(git.operands).map((written) => ({ written, folder: gitFolderOf(lister) }));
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
  const followsLinks = args.some((arg) => /^-(?:[LH]|follow)$/.test(arg));
  return {
    targets: orHere(starts).map((start) => ({ written: followsLinks ? join(start, "") : start, folder, filter })),
    isPartial: find.argsAreGuess || printsOther || followsLinks,
  };
}
