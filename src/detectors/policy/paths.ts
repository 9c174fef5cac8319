import type { PathUse, ResolvedPath } from "../../classify/types.js";
import type { Finding } from "../finding.js";
import type { Reason } from "../rule.js";

export interface DenyReason extends Reason {
  /** The entry of a config that denies it, unless the rule is built in. */
  readonly setting?: string | undefined;
}

type Judgement = (path: string) => DenyReason | undefined;

/** One set of deny rules. Each method takes a normalised path, and gives the rule that it breaks. */
export interface PathJudge {
  applies(use: PathUse): boolean;
  file(path: string, use: PathUse): DenyReason | undefined;
  /** For a path with wildcards, whatever it matches on disk. */
  glob(path: string): DenyReason | undefined;
  /** For a folder that is searched, copied or moved. */
  folder(path: string, use: PathUse): DenyReason | undefined;
}

/** One finding for each denied file that a path may mean, so that an exception for one lets no other through. */
export function detectDeniedPaths(use: PathUse, judge: PathJudge): Finding[] {
  if (!judge.applies(use)) return [];
  const takesFolder = use.access === "search" || use.access === "copy" || use.access === "move";
  const judgePath: Judgement = (path) =>
    judge.file(path, use) ?? (takesFolder ? holding(judge.folder(path, use)) : undefined);

  if (use.matches === undefined) return denied(use, use.places, judgePath);
  const onDisk = denied(use, use.matches, judgePath);
  // Only a shell is sure to expand a wildcard; to a server, `[id].pem` may be a name.
  return onDisk.length > 0
    ? onDisk
    : denied(use, use.places, (path) => judge.glob(path) ?? (use.inShell ? undefined : judgePath(path)));
}

export function pathFinding({ id, why, setting }: DenyReason, { argument }: PathUse, path: string): Finding {
  return { detection: "path_denied", rule: id, why, setting, argument, subject: { kind: "path", text: path } };
}

/** The first reason found in what a copied or moved folder holds. */
export function firstInside(folder: string, { contents }: PathUse, judge: Judgement): DenyReason | undefined {
  const path = contents?.get(folder)?.find(judge);
  return path === undefined ? undefined : judge(path);
}

function denied(use: PathUse, places: readonly ResolvedPath[], judge: Judgement): Finding[] {
  let found: Map<string, { reason: DenyReason; exists: boolean }> | undefined;
  for (const { path, real, exists } of places) {
    const byTarget = judge(real);
    const reason = byTarget ?? (path === real ? undefined : judge(path));
    if (reason !== undefined) found = (found ?? new Map()).set(byTarget ? real : path, { reason, exists });
  }
  if (found === undefined) return [];
  // If none of the candidates exists, they are all guesses at one file, so only the likeliest is reported.
  const existing = [...found].filter(([, { exists }]) => exists);
  const reported = existing.length > 0 ? existing : [...found].slice(0, 1);
  return reported.map(([path, { reason }]) => pathFinding(reason, use, path));
}

function holding(reason: DenyReason | undefined): DenyReason | undefined {
  return reason && { ...reason, why: "The call takes in a whole folder, and that folder holds a denied file." };
}
