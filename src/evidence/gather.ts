import { hasWildcard } from "../classify/glob.js";
import { Disk } from "../classify/paths/disk.js";
import type { Evidence, Removal, Target } from "../classify/removal/types.js";
import type { ClassifiedCall } from "../classify/types.js";
import { isFolder } from "../util/files.js";
import { isDatabase, isPrivateKey } from "./names.js";
import { absolutePathOf, startsOf } from "./places.js";
import { type Limits, Reader } from "./reader.js";
import { examineRemoval } from "./removal.js";
import { type Circumstances, Survey } from "./survey.js";
import { RemovalTally } from "./tally.js";

/** For all the removals of one call. */
export const LIMITS: Limits = { milliseconds: 10_000, entries: 1_000_000 };

/** The removals of a call that the disk can speak to. Removing or restoring ordinary single files is not among them. */
export function removalsToExamine(call: ClassifiedCall, isSecretFile: (path: string) => boolean): Removal[] {
  const { site, removals = [] } = call;
  if (!site) return [];
  const starts = startsOf(site);
  return removals.filter(({ command, position, operation, targets }) => {
    if (command && !position) return false;
    if (operation.kind === "delete" ? operation.recursive : operation.kind !== "revert") return true;
    const isPrecious = (path: string): boolean => isDatabase(path) || isPrivateKey(path) || isSecretFile(path);
    const placesOf = (target: Target): string[] =>
      starts
        .flatMap((start) => absolutePathOf(target, start) ?? [])
        .flatMap((path) => (target.followsLink ? [path, new Disk().locate(path).real] : path));
    return targets.some(
      (target) =>
        target.filter ||
        hasWildcard(target.written) ||
        /^(?::|\.\/?$)/.test(target.written) ||
        placesOf(target).some((path) => isPrecious(path) || (operation.kind === "revert" && isFolder(path))),
    );
  });
}

/** What the disk says of each removal, by its id. It only reads, never throws, and ends within the limits. */
export async function gatherEvidence(
  removals: readonly Removal[],
  call: ClassifiedCall,
  circumstances: Circumstances,
  limits = LIMITS,
): Promise<ReadonlyMap<string, Evidence>> {
  const reader = new Reader(limits);
  const survey = new Survey(circumstances, reader);
  const evidence = new Map<string, Evidence>();
  for (const removal of removals) {
    const tally = new RemovalTally();
    const moves = call.moves?.slice(0, removal.movesBefore) ?? [];
    await Promise.race([examineRemoval(removal, moves, survey, tally), reader.timeUp]).catch(() => {
      // A search may take nothing at all. A whole folder surely holds something.
      tally.giveUp(removal.targets.some(({ filter }) => filter !== undefined));
    });
    evidence.set(removal.id, tally.evidence);
  }
  return evidence;
}
