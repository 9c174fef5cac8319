import { type GitCommand, readGitCommand } from "../programs/git.js";
import { findOption } from "../shell/options.js";
import type { ShellCommand } from "../shell/types.js";
import { gitFolderOf, isRedirected } from "./git.js";
import type { Saved } from "./types.js";

/** With any other option, these commands may leave a change out. */
const STASH_OPTIONS = /^(?:-[aumq]|--(?:all|include-untracked|message|quiet))$/;
const COMMIT_OPTIONS = /^(?:-[amnqsF]|--(?:all|amend|file|message|no-edit|no-verify|quiet|signoff))$/;
const RESET_OPTIONS = /^(?:-q|--hard|--quiet)$/;
const ADD_OPTIONS = /^(?:-[Auv]|--(?:all|update|verbose))$/;

/** What a stash or a commit has just saved, for a git command that runs only if it succeeded, as after `git stash &&`. */
export function savedBefore(command: ShellCommand): Saved | undefined {
  if (command.program !== "git") return undefined;
  // In `git stash -u && git reset --hard && git clean -fd`, the reset changes nothing.
  const isAfterReset = gitBefore(command, "reset", RESET_OPTIONS)?.operands.every((revision) => revision === "HEAD");
  const next = (isAfterReset && command.after) || command;
  return stashedBefore(next) ?? committedBefore(next);
}

function stashedBefore(command: ShellCommand): Saved | undefined {
  const stash = gitBefore(command, "stash", STASH_OPTIONS);
  if (!stash) return undefined;
  const [verb = "push", ...rest] = stash.operands;
  const savesAll = verb === "save" ? !command.after?.args.includes("--") : verb === "push" && rest.length === 0;
  const withUntracked = findOption(stash.options, "-u", "--include-untracked", "-a", "--all") !== undefined;
  return savesAll ? { isWholeTree: true, withUntracked } : undefined;
}

function committedBefore(command: ShellCommand): Saved | undefined {
  const commit = gitBefore(command, "commit", COMMIT_OPTIONS);
  if (!command.after || !commit || commit.operands.length > 0) return undefined;
  if (findOption(commit.options, "-a", "--all")) return { isWholeTree: true, withUntracked: false };
  const add = gitBefore(command.after, "add", ADD_OPTIONS);
  if (!add) return undefined;
  const isWholeTree =
    add.operands.length === 0 && findOption(add.options, "-A", "--all", "-u", "--update") !== undefined;
  const withUntracked = findOption(add.options, "-u", "--update") === undefined;
  return isWholeTree || add.operands.includes(".") ? { isWholeTree, withUntracked } : undefined;
}

/** The command before `&&`, if it is this subcommand of git, in the same folder and with none but these options. */
function gitBefore(command: ShellCommand, subcommand: string, options: RegExp): GitCommand | undefined {
  const { after } = command;
  if (after?.program !== "git" || after.machine || after.argsAreGuess || after.operandsFrom) return undefined;
  const git = readGitCommand(after.args);
  const isSameTree = !isRedirected(after, git.subcommand) && gitFolderOf(after) === gitFolderOf(command);
  return git.subcommand === subcommand && isSameTree && git.options.every(({ name }) => options.test(name))
    ? git
    : undefined;
}
