import type { Kind } from "../row.js";

export const GIT_COPIES: Kind = {
  id: "git_recovery_delete",
  why: "It deletes a stash, the reflog or unreachable commits, which are git's only copy of work that was set aside.",
  isLocal: true,
  rows: [
    {
      programs: "git",
      destroys: ["stash drop|clear", "update-ref refs/stash -d"],
      unless: "-m --message",
      match: ["git -C app stash drop 'stash@{1}'", "git stash clear"],
      pass: ["git stash pop", "git stash -m drop", "git stash push -m clear"],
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
