import { setOf } from "../arguments/words.js";
import { type CommandLine, readCommandLine } from "./command-line.js";

export interface GitCommand extends CommandLine {
  readonly subcommand: string;
  /** From `git -C`. */
  readonly folder: string | undefined;
}

const GLOBAL_OPTIONS = setOf("-C -c --git-dir --work-tree --namespace");
const VALUED = setOf(`-m --message -F --file -b --branch -o --origin --output -e -S -G --grep --author --since --until
  --depth --format --pretty --reference --filter --push-option --repo`);

export function readGitCommand(args: readonly string[]): GitCommand {
  let folder: string | undefined;
  let at = 0;
  for (; args[at]?.startsWith("-"); at++) {
    if (args[at] === "-C") folder = args[at + 1];
    if (GLOBAL_OPTIONS.has(args[at] as string)) at++;
  }
  return { subcommand: args[at] ?? "", folder, ...readCommandLine(args.slice(at + 1), VALUED) };
}
