import { lstatSync } from "node:fs";
import { compileWildcard, hasWildcard } from "../classify/glob.js";
import { Disk } from "../classify/paths/disk.js";
import { isWithin } from "../classify/paths/spelling.js";
import type { Removal } from "../classify/removal/types.js";
import type { ClassifiedCall, Site } from "../classify/types.js";
import { attempt } from "../util/errors.js";
import type { History } from "./history.js";
import { isOwn } from "./maker.js";
import { absolutePathOf, arrivalsOf, entryAt, overlap, type Start, startsOf } from "./places.js";

const MAX_ARRIVALS = 2000;
const MAX_COPIES = 200;

/** Notes where a call puts the user's files. False if it moves something to a place that is not known, or too much. */
export function noteMoves(history: History, { moves = [], removals = [] }: ClassifiedCall, site: Site): boolean {
  const disk = new Disk();
  for (const start of startsOf(site)) {
    for (const move of moves.filter(({ kind }) => kind === "copy").slice(0, MAX_COPIES)) {
      for (const { from, to } of arrivalsOf(move, start, disk)?.slice(0, MAX_COPIES) ?? []) {
        if (from && holdsUsersFiles(from, history))
          history.copies = [...history.copies.slice(1 - MAX_COPIES), [from, to]];
      }
    }
    if (history.copies.length > 0) noteLastCopies(history, removals, start, disk);
    for (const move of moves.filter(({ kind }) => kind === "move")) {
      const arrivals = arrivalsOf(move, start, disk);
      if (!arrivals || history.movedIn.length > MAX_ARRIVALS) return false;
      for (const { from, to } of arrivals) if (holdsUsersFiles(from, history)) noteMovedIn(history, to);
    }
  }
  return true;
}

/** To copy a file and then remove it is to move it. */
function noteLastCopies(history: History, removals: readonly Removal[], start: Start, disk: Disk): void {
  const targets = removals.flatMap(({ operation, targets }) => (operation.kind === "delete" ? targets : []));
  for (const target of targets.filter(({ filter }) => !filter).slice(0, MAX_COPIES)) {
    const place = absolutePathOf(target, start);
    if (place === undefined) continue;
    const removed = entryAt(place, disk);
    const matches = hasWildcard(removed) ? compileWildcard(removed) : undefined;
    for (const [from, to] of history.copies) {
      if (isWithin(from, removed) || matches?.(from)) noteMovedIn(history, to);
      else if (isWithin(removed, from)) noteMovedIn(history, to + removed.slice(from.length));
    }
  }
}

function noteMovedIn({ movedIn }: History, path: string): void {
  if (!movedIn.includes(path)) movedIn.push(path);
}

function holdsUsersFiles(path: string | undefined, history: History): boolean {
  if (path === undefined || history.movedIn.some((moved) => overlap(moved, path))) return true;
  const stats = attempt(() => lstatSync(path));
  return stats !== undefined && !isOwn(path, stats, history);
}
