import { readGitCommand } from "../../../classify/programs/git.js";
import type { ShellCommand } from "../../../classify/shell/types.js";
import type { LossKind } from "../row.js";

export const GIT_COPIES: LossKind = {
  id: "git_recovery_delete",
  why: "It deletes a stash, the reflog or unreachable commits, which are git's only copy of work that was set aside.",
  isLocal: true,
  rows: [
    {
      programs: "git",
      destroys: dropsUnappliedStash,
      match: [
        "git -C app stash drop 'stash@{1}'",
        "git stash apply; git stash drop",
        "git stash apply && for i in 1 2; do git stash drop; done",
        "git stash apply 1 && git stash drop",
      ],
      pass: ["git stash pop", "git stash -m drop", "git stash apply --index && git stash drop 'stash@{0}'"],
    },
    {
      programs: "git",
      destroys: ["stash clear", "update-ref refs/stash -d"],
      unless: "-m --message",
      match: ["git stash clear"],
      pass: ["git stash push -m clear"],
    },
    {
      programs: "git",
      destroys: [
        "reflog delete|drop",
        "reflog expire --expire=now|--expire=all|--expire-unreachable=now|--expire-unreachable=all",
        "gc --prune=now|--prune=all",
        "prune",
        "filter-repo -f|--force",
      ],
      unless: "-n",
      match: ["git reflog expire --expire=now --all", "git gc --aggressive --prune=now"],
      pass: ["git reflog", "git gc", "git prune -n", "git remote prune origin"],
    },
  ],
};

/** `git stash apply && git stash drop` is `git stash pop`. */
function dropsUnappliedStash(command: ShellCommand): boolean {
  const dropped = stashOf(command, "drop");
  return dropped !== undefined && !(command.after && stashOf(command.after, "apply") === dropped);
}

/** The repository and the entry that `git stash VERB` works on. */
function stashOf({ program, args }: ShellCommand, verb: string): string | undefined {
  const { subcommand, operands, folder = "." } = readGitCommand(args);
  const [given, entry = "0"] = operands;
  if (program !== "git" || subcommand !== "stash" || given !== verb) return undefined;
  return `${folder} ${entry.replace(/^stash@\{(\d+)\}$/, "$1")}`;
}
