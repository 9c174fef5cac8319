import { readGitCommand } from "../programs/git.js";
import { locate } from "../shell/folder.js";
import { abbreviates, findOption, type ParsedOptions, parseLeadingOptions, parseOptions } from "../shell/options.js";
import type { ShellCommand } from "../shell/types.js";
import { type Operation, type Reading, UNKNOWN_OPERAND } from "./types.js";

type Discard = readonly [operation: Operation, pathspecs: readonly string[], isPartial?: boolean];
type Reader = (parsed: ParsedOptions, args: readonly string[]) => Discard | undefined;

/** The pathspec for the whole work tree, from any folder in it. */
export const WHOLE_TREE = ":/";

const VALUED = ["-s", "--source", "-e", "--exclude", "-b", "-B", "-c", "-C", "--orphan", "--conflict"];
const KEEPS_TRACKING = /^(?:status|log|diff|show|fetch|branch|rev-parse|ls-files|clean)$/;
const REVERT_ALL: Operation = { kind: "revert", staged: true };

const READERS: ReadonlyMap<string, Reader> = new Map<string, Reader>([
  ["clean", readClean],
  ["restore", readRestore],
  ["checkout", readCheckout],
  [
    "switch",
    (parsed) => (isForced(parsed) || has(parsed, "--discard-changes") ? [REVERT_ALL, [WHOLE_TREE]] : undefined),
  ],
  // With another commit, it also drops commits from the branch.
  [
    "reset",
    (parsed) => (has(parsed, "--hard") ? [REVERT_ALL, [WHOLE_TREE], parsed.operands.some(isNotHead)] : undefined),
  ],
  [
    "read-tree",
    (parsed) => (has(parsed, "--reset") && findOption(parsed.options, "-u") ? [REVERT_ALL, [WHOLE_TREE]] : undefined),
  ],
  [
    "checkout-index",
    (parsed) =>
      isForced(parsed) && findOption(parsed.options, "-a", "--all")
        ? [{ kind: "revert", staged: false }, ["."]]
        : undefined,
  ],
  // Without force, git itself refuses to remove what has changed.
  ["rm", (parsed) => (isForced(parsed) && !has(parsed, "--cached") ? [REVERT_ALL, parsed.operands] : undefined)],
  [
    "worktree",
    (parsed) =>
      parsed.operands[0] === "remove" && isForced(parsed)
        ? [{ kind: "worktree" }, parsed.operands.slice(1)]
        : undefined,
  ],
]);

/** The git commands that throw away what is in the work tree. */
export function readGitDiscard(command: ShellCommand): Reading | undefined {
  if (command.program !== "git") return undefined;
  const { subcommand } = readGitCommand(command.args);
  const read = READERS.get(subcommand);
  if (!read) return undefined;
  const start = command.args.indexOf(subcommand) + 1;
  const args = command.args.slice(start);
  const parsed = parseOptions(args, VALUED);
  if (findOption(parsed.options, "-n", "--dry-run", "-h", "--help", "-p", "--patch")) return undefined;
  const [operation, pathspecs = [], isPartial] = read(parsed, args) ?? [];
  if (!operation) return undefined;
  const folder = gitFolderOf(command);
  const isRedirected = command.args.slice(0, start).some((arg) => /^(?:-c|--git-dir|--work-tree)/.test(arg));
  const unseen = command.operandsFrom || has(parsed, "--pathspec-from-file") ? [UNKNOWN_OPERAND] : [];
  const targets = [...pathspecs, ...unseen].map((written) => ({ written, folder }));
  return targets.length === 0 ? undefined : { operation, targets, isPartial: isPartial || isRedirected };
}

/** True for a command after which git may track or ignore other files than the disk now shows. */
export function changesTracking({ program, args, redirects }: ShellCommand): boolean {
  if (program === "git") return !KEEPS_TRACKING.test(readGitCommand(args).subcommand);
  return [...args, ...redirects.map(({ path }) => path)].some((word) => word.endsWith(".gitignore"));
}

/** Where git starts, after `cd` and each `-C`. */
export function gitFolderOf({ args, folder }: ShellCommand): string | undefined {
  const { options } = parseLeadingOptions(args, ["-C", "-c"]);
  return options.reduce((from, { name, value = "" }) => (name === "-C" ? locate(value, from) : from), folder);
}

function readClean(parsed: ParsedOptions): Discard | undefined {
  const { options, operands } = parsed;
  if (!isForced(parsed) || findOption(options, "-i", "--interactive")) return undefined;
  const excluded = options
    .filter(({ name }) => name === "-e" || name === "--exclude")
    .map(({ value }) => `--exclude=${value}`);
  const standard = findOption(options, "-x") ? [] : ["--exclude-standard"];
  const selection = [...standard, ...(findOption(options, "-X") ? ["--ignored"] : []), ...excluded];
  const folders = findOption(options, "-d") !== undefined || operands.length > 0;
  return [{ kind: "clean", selection, folders }, operands.length > 0 ? operands : ["."]];
}

function readRestore({ options, operands }: ParsedOptions): Discard | undefined {
  const staged = findOption(options, "-S", "--staged") !== undefined;
  if (staged && !findOption(options, "-W", "--worktree")) return undefined;
  return [{ kind: "revert", staged }, operands];
}

function readCheckout(parsed: ParsedOptions, args: readonly string[]): Discard | undefined {
  const { options, operands } = parsed;
  const paths = args.includes("--") ? args.slice(args.indexOf("--") + 1) : undefined;
  if (paths?.length) return [{ kind: "revert", staged: operands.length > paths.length }, paths];
  if (operands.length > 1) return [REVERT_ALL, operands];
  if (isForced(parsed) && !/\.\w+$/.test(operands[0] ?? "")) return [REVERT_ALL, [WHOLE_TREE]];
  // A lone word is a branch or a path. As a pathspec, the name of a branch matches nothing.
  return findOption(options, "-b", "-B", "--orphan") ? undefined : [{ kind: "revert", staged: false }, operands];
}

function isForced(parsed: ParsedOptions): boolean {
  return findOption(parsed.options, "-f", "--force") !== undefined;
}

function has({ options }: ParsedOptions, long: string): boolean {
  return options.some(({ name }) => abbreviates(name, long));
}

function isNotHead(revision: string): boolean {
  return revision !== "HEAD" && revision !== "@";
}
