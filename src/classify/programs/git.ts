import { getOrMake } from "../../util/lazy.js";
import { findOption, type ParsedOptions, parseLeadingOptions, parseOptions } from "../shell/options.js";
import { setOf } from "../words.js";

export interface GitCommand extends ParsedOptions {
  readonly subcommand: string;
  /** From `git -C`. */
  readonly folder: string | undefined;
}

const GLOBAL_OPTIONS = ["-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env"];
const VALUED = setOf(`--message --file --branch --origin --output --grep --author --since --until --depth --reference
  --filter --push-option --repo --remote --exclude`);
const SHOWS_CHANGES = setOf("log diff show whatchanged");
/** The subcommands in which a letter takes a value. In others it is a flag, as in `commit -S` or `checkout -m`. */
const VALUED_IN = new Map([
  ["-m", setOf("commit commit-tree tag merge stash notes revert cherry-pick subtree update-ref remote")],
  ["-F", setOf("commit commit-tree tag merge notes")],
  ["-b", setOf("checkout clone init worktree submodule")],
  ["-o", setOf("clone push fetch pull ls-remote archive format-patch")],
  ["-e", setOf("clean grep")],
  ["-S", SHOWS_CHANGES],
  ["-G", SHOWS_CHANGES],
]);

const commands = new WeakMap<readonly string[], GitCommand>();

/** A dozen rules ask about each git command, so it is read once. */
export function readGitCommand(args: readonly string[]): GitCommand {
  return getOrMake(commands, args, () => {
    const { options, end } = parseLeadingOptions(args, GLOBAL_OPTIONS);
    const folder = findOption(options, "-C")?.value;
    const subcommand = args[end] ?? "";
    const isValued = (name: string): boolean => VALUED_IN.get(name)?.has(subcommand) ?? VALUED.has(name);
    return { subcommand, folder, ...parseOptions(args.slice(end + 1), isValued) };
  });
}
