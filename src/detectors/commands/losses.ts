import { WHOLE_TREE } from "../../classify/removal/git.js";
import type { Evidence, Loss, Removal, Target } from "../../classify/removal/types.js";
import type { ShellCommand } from "../../classify/shell/types.js";
import type { ClassifiedCall } from "../../classify/types.js";
import type { Finding } from "../finding.js";
import type { Rule } from "../rule.js";
import { commandSubject } from "./subject.js";

/** What the disk says of a call's removals, by their ids. One that is missing could not be examined. */
export type EvidenceById = ReadonlyMap<string, Evidence>;

const ONLY_COPY = { id: "only_copy", why: "It removes or discards files of which there is no other copy." };

export const WHOLE_TREE_RULE: Rule = {
  id: "whole_tree",
  why: "It removes or discards a whole tree of files, and the disk cannot show what would be lost.",
  examples: {
    match: [
      "ssh app.example.com 'cd shop && git restore .'",
      "docker exec api git checkout -f main",
      "git worktree remove --force ../feature",
      "ssh app.example.com rm -r shop/.git",
      'rm -r "$OUT"/*',
    ],
    pass: [
      "ssh app.example.com git restore src/app.ts",
      "ssh app.example.com rm -r releases/12",
      "git restore --staged .",
    ],
  },
};

const EVERYTHING = /^(?:\.\/?|(?:\.\/)?\*|:\/\.?|(?:.*\/)?\.git\/?)$/;
/** If the variable is empty, this is the root. */
const AFTER_VARIABLE = /^(?:\$\w+|\$\{\w+\})\/\*?$/;
const MAX_TARGETS_SHOWN = 4;
const NOUNS: Readonly<
  Record<Exclude<Loss["kind"], "unchecked" | "branch" | "table">, readonly [one: string, many: string]>
> = {
  repository: ["git repository", "git repositories"],
  database: ["database", "databases"],
  secret: ["secret file", "secret files"],
  uncommitted: ["uncommitted file", "uncommitted files"],
  unversioned: ["file outside version control", "files outside version control"],
};

/** The finding for a removal that `dangerous_command` does not block, if it would take what cannot be brought back. */
export function detectLoss(removal: Removal, evidence: Evidence | undefined): Finding | undefined {
  const { argument, command, operation } = removal;
  if (operation.kind === "wipe" && !operation.isInCode) return undefined;
  const loss = describeLosses(evidence);
  const isBlind = !evidence?.isComplete && command?.machine !== "disposable" && takesWholeTree(removal);
  if (!loss && !isBlind) return undefined;
  const { id, why } = loss ? ONLY_COPY : WHOLE_TREE_RULE;
  return {
    detection: "destructive_action",
    rule: id,
    why,
    argument,
    loss,
    subject: command && commandSubject(command),
  };
}

/** The commands of a call that empty only tables of the agent's own. */
export function wipesOfOwnData({ removals = [] }: ClassifiedCall, evidence: EvidenceById): ReadonlySet<ShellCommand> {
  const wipes = removals.filter(({ id, operation }) => operation.kind === "wipe" && evidence.get(id)?.isHarmless);
  return new Set(wipes.flatMap(({ command }) => command ?? []));
}

/** Such as "3 uncommitted files in src". It names only what the call itself does, since a file's name can say anything. */
export function describeLosses(evidence: Evidence | undefined): string | undefined {
  const losses = evidence?.losses ?? [];
  const targets = [...new Set(losses.map(({ target }) => target))];
  const shown = targets.slice(0, MAX_TARGETS_SHOWN).map((target) => {
    const amounts = losses.filter((loss) => loss.target === target).map(amountOf);
    return `${amounts.join(" and ")} in ${describeTarget(target)}`;
  });
  return [...shown, ...(targets.length > shown.length ? ["and more"] : [])].join(", ") || undefined;
}

function amountOf({ kind, count, isCut }: Loss): string {
  if (kind === "unchecked") return "files that could not be checked";
  if (kind === "branch") return "the only copy of the commits";
  if (kind === "table") return "the only copy of a table";
  return `${isCut ? "at least " : ""}${count} ${NOUNS[kind][count === 1 ? 0 : 1]}`;
}

function describeTarget(target: string): string {
  return target === WHOLE_TREE ? "the work tree" : /^\.\/?$/.test(target) ? "the working folder" : target;
}

function takesWholeTree({ operation, targets }: Removal): boolean {
  if (operation.kind === "worktree") return true;
  // A mirror onto a whole tree has a rule of its own, and a branch is no tree.
  if (operation.kind === "mirror" || operation.kind === "branch") return false;
  const isDeep = operation.kind !== "delete" || operation.recursive;
  return targets.some(
    (target) =>
      (target.filter ? takesAnyFile(target) : isDeep) &&
      (EVERYTHING.test(target.written) || AFTER_VARIABLE.test(target.written)),
  );
}

function takesAnyFile({ filter }: Target): boolean {
  return filter?.names.length === 0 && filter.test({ path: "./a/b", name: "b", type: "f", depth: 2 }).takes === true;
}
