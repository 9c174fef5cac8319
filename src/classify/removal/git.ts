import { readGitCommand } from "../programs/git.js";
import { inFolder, rooted } from "../shell/folder.js";
import {
  abbreviates,
  findOption,
  type ParsedOptions,
  parseLeadingOptions,
  parseOptions,
  valuesOf,
} from "../shell/options.js";
import type { ShellCommand } from "../shell/types.js";
import { withListedBranches } from "./branches.js";
import { type Operation, type Reading, UNKNOWN_OPERAND } from "./types.js";

interface Discard {
  readonly operation: Operation;
  readonly pathspecs: readonly string[];
}

type Reader = (parsed: ParsedOptions, args: readonly string[]) => Discard | undefined;

/** The pathspec for the whole work tree, from any folder in it. */
export const WHOLE_TREE = ":/";

const VALUED = ["-s", "--source", "-e", "--exclude", "-b", "-B", "-c", "-C", "--orphan", "--conflict"];
/** A tag such as `v1.2` has a dot too. */
const FILE_NAME = /\.[a-z]\w*$/i;
const KEEPS_TRACKING = /^(?:status|log|diff|show|fetch|branch|rev-parse|ls-files|clean)$/;
/** A git command that lists every changed file. Restoring deleted or unmerged ones loses nothing. */
export const LISTS_CHANGES =
  /^(?:\$\(|`)?\s*git (?:diff(?: HEAD)? --name-only(?: HEAD)?|ls-files(?: -m| --modified)?)(?: -z)?\s*[)`]?$/;

const READERS: ReadonlyMap<string, Reader> = new Map<string, Reader>([
  ["clean", readClean],
  ["restore", readRestore],
  ["checkout", readCheckout],
  ["switch", readSwitch],
  ["reset", readReset],
  ["read-tree", readReadTree],
  ["checkout-index", readCheckoutIndex],
  ["rm", readRm],
  ["worktree", readWorktree],
  ["submodule", readSubmodule],
  ["branch", readBranch],
]);

/** The git commands that throw away what is in the work tree, or a branch. */
export function readGitDiscard(command: ShellCommand, source: string): Reading | undefined {
  if (command.program !== "git") return undefined;
  const { subcommand } = readGitCommand(command.args);
  const read = READERS.get(subcommand);
  if (!read) return undefined;
  const args = command.args.slice(command.args.indexOf(subcommand) + 1);
  const parsed = parseOptions(args, VALUED);
  if (findOption(parsed.options, "-n", "--dry-run", "-h", "--help", "-p", "--patch")) return undefined;
  const discard = read(parsed, args);
  if (!discard) return undefined;
  const folder = gitFolderOf(command);
  const unseen = command.operandsFrom?.text ?? (has(parsed, "--pathspec-from-file") ? UNKNOWN_OPERAND : undefined);
  const targets = [
    ...discard.pathspecs.map((written) => (LISTS_CHANGES.test(written) ? WHOLE_TREE : written)),
    ...(unseen === undefined ? [] : [LISTS_CHANGES.test(unseen) ? WHOLE_TREE : UNKNOWN_OPERAND]),
  ].map((written) => ({ written: folder === command.folder ? written : rooted(written, command.folder), folder }));
  if (targets.length === 0) return undefined;
  const reading = { operation: discard.operation, targets, isPartial: isRedirected(command, subcommand) };
  return withListedBranches(reading, command, source);
}

/** True for a command after which git may track or ignore other files than the disk now shows. */
export function changesTracking({ program, args, redirects }: ShellCommand): boolean {
  if (program === "git") return !KEEPS_TRACKING.test(readGitCommand(args).subcommand);
  return [...args, ...redirects.map(({ path }) => path)].some((word) => word.endsWith(".gitignore"));
}

/** Where git starts, after `cd` and each `-C`. */
export function gitFolderOf({ args, folder }: ShellCommand): string | undefined {
  const { options } = parseLeadingOptions(args, ["-C", "-c"]);
  return options.reduce((from, { name, value = "" }) => (name === "-C" ? inFolder(value, from) : from), folder);
}

export function isRedirected({ args }: ShellCommand, subcommand: string): boolean {
  return args.slice(0, args.indexOf(subcommand)).some((arg) => /^(?:-c|--git-dir|--work-tree)/.test(arg));
}

function readClean(parsed: ParsedOptions): Discard | undefined {
  const { options, operands } = parsed;
  if (!isForced(parsed) || findOption(options, "-i", "--interactive")) return undefined;
  const excluded = valuesOf(options, "-e", "--exclude").map((pattern) => `--exclude=${pattern}`);
  const standard = findOption(options, "-x") ? [] : ["--exclude-standard"];
  const selection = [...standard, ...(findOption(options, "-X") ? ["--ignored"] : []), ...excluded];
  const folders = findOption(options, "-d") !== undefined || operands.length > 0;
  return { operation: { kind: "clean", selection, folders }, pathspecs: operands.length > 0 ? operands : ["."] };
}

function readRestore({ options, operands }: ParsedOptions): Discard | undefined {
  const staged = findOption(options, "-S", "--staged") !== undefined;
  if (staged && !findOption(options, "-W", "--worktree")) return undefined;
  return revert(operands, staged, findOption(options, "-s", "--source")?.value);
}

function readCheckout(parsed: ParsedOptions, args: readonly string[]): Discard | undefined {
  const { options, operands } = parsed;
  const paths = args.includes("--") ? args.slice(args.indexOf("--") + 1) : undefined;
  const [first] = operands;
  if (paths?.length) return operands.length > paths.length ? revert(paths, true, first) : revert(paths, false);
  if (operands.length > 1) return revert(operands, true, first);
  if (isForced(parsed) && !FILE_NAME.test(first ?? "")) return revert([WHOLE_TREE], true, first);
  // A lone word is a branch or a path. As a pathspec, the name of a branch matches nothing.
  return findOption(options, "-b", "-B", "--orphan") ? undefined : revert(operands, false);
}

function readSwitch(parsed: ParsedOptions): Discard | undefined {
  const discards = isForced(parsed) || has(parsed, "--discard-changes");
  return discards ? revert([WHOLE_TREE], true, parsed.operands[0]) : undefined;
}

function readReset(parsed: ParsedOptions): Discard | undefined {
  if (!has(parsed, "--hard")) return undefined;
  const dropsCommits = parsed.operands.some((revision) => revision !== "HEAD" && revision !== "@");
  return { operation: { kind: "revert", staged: true, dropsCommits }, pathspecs: [WHOLE_TREE] };
}

function readReadTree(parsed: ParsedOptions): Discard | undefined {
  return has(parsed, "--reset") && findOption(parsed.options, "-u")
    ? revert([WHOLE_TREE], true, parsed.operands[0])
    : undefined;
}

function readCheckoutIndex(parsed: ParsedOptions): Discard | undefined {
  return isForced(parsed) && findOption(parsed.options, "-a", "--all") ? revert(["."], false) : undefined;
}

/** Without force, git itself refuses to remove what has changed. */
function readRm(parsed: ParsedOptions): Discard | undefined {
  return isForced(parsed) && !has(parsed, "--cached") ? revert(parsed.operands, true) : undefined;
}

function readWorktree(parsed: ParsedOptions): Discard | undefined {
  const [verb, ...pathspecs] = parsed.operands;
  return verb === "remove" && isForced(parsed) ? { operation: { kind: "worktree" }, pathspecs } : undefined;
}

/** `deinit` empties a submodule's work tree. */
function readSubmodule(parsed: ParsedOptions): Discard | undefined {
  const [verb, ...paths] = parsed.operands;
  if (verb !== "deinit" || !isForced(parsed)) return undefined;
  return {
    operation: { kind: "worktree" },
    pathspecs: paths.length > 0 && !paths.includes(".") ? paths : [UNKNOWN_OPERAND],
  };
}

/** Without force, git itself refuses to delete a branch that is not merged. */
function readBranch(parsed: ParsedOptions): Discard | undefined {
  const deletes =
    findOption(parsed.options, "-D") ?? (isForced(parsed) && findOption(parsed.options, "-d", "--delete"));
  return deletes ? { operation: { kind: "branch", named: new Set(parsed.operands) }, pathspecs: ["."] } : undefined;
}

function revert(pathspecs: readonly string[], staged: boolean, revision?: string): Discard {
  return { operation: { kind: "revert", staged, revision: revision === "-" ? "@{-1}" : revision }, pathspecs };
}

function isForced(parsed: ParsedOptions): boolean {
  return findOption(parsed.options, "-f", "--force") !== undefined;
}

function has({ options }: ParsedOptions, long: string): boolean {
  return options.some(({ name }) => abbreviates(name, long));
}
