import { getOrMake } from "../../util/lazy.js";
import { findOption, type ParsedOptions, parseLeadingOptions, parseOptions } from "../shell/options.js";
import { listOf } from "../words.js";

export interface GitCommand extends ParsedOptions {
  readonly subcommand: string;
  /** From `git -C`. */
  readonly folder: string | undefined;
}

const GLOBAL_OPTIONS = ["-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env"];
const VALUED =
  listOf(`-m --message -F --file -b --branch -o --origin --output -e -S -G --grep --author --since --until --depth
  --reference --filter --push-option --repo --remote --exclude`);

const commands = new WeakMap<readonly string[], GitCommand>();

/** A dozen rules ask about each git command, so it is read once. */
export function readGitCommand(args: readonly string[]): GitCommand {
  return getOrMake(commands, args, () => {
    const { options, end } = parseLeadingOptions(args, GLOBAL_OPTIONS);
    const folder = findOption(options, "-C")?.value;
    return { subcommand: args[end] ?? "", folder, ...parseOptions(args.slice(end + 1), VALUED) };
  });
}
