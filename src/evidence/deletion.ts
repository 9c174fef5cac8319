import { type Stats, statSync } from "node:fs";
import { posix } from "node:path";
import { hasWildcard } from "../classify/glob.js";
import { join, normalise } from "../classify/paths/spelling.js";
import type { Filter, Found, Removal, Status, Target } from "../classify/removal/types.js";
import { inFolder } from "../classify/shell/folder.js";
import { attempt } from "../util/errors.js";
import { getOrMake } from "../util/lazy.js";
import { examine, type Taken } from "./entries.js";
import { isGenerated, outputName } from "./names.js";
import { absolutePathOf, ancestorsOf, entryAt, FRESH_FOLDER, folderOf, overlap, type Start } from "./places.js";
import type { Survey } from "./survey.js";
import type { RemovalTally } from "./tally.js";

/**
 * What the disk shows of a target, from one of the folders in which the shell may start.
 * - `found`: it is there, or its absence is accounted for, as in a folder of the agent's own.
 * - `absent`: it is not there, which may only mean that the shell is somewhere else.
 * - `astray`: not even the folder that `cd` names is there, so the shell may be somewhere else.
 */
export type Presence = "found" | "absent" | "astray";

export interface Examination {
  readonly removal: Removal;
  readonly start: Start;
  readonly survey: Survey;
  readonly tally: RemovalTally;
}

interface Query {
  readonly filter: Filter;
  readonly statusOf: (stats: Stats) => Status;
}

/** How much of each file is searched, which happens on the main thread. */
const MAX_SEARCHED = 64 * 1024;
const MATCHES_HIDDEN = /^(?:remove-item|ri|del|erase)$/;

/** Examines all that `rm`, `find` or a file tool would take for one target, at its absolute `place`. */
export async function examineDeletion(target: Target, place: string, examination: Examination): Promise<Presence> {
  const { removal, start, survey, tally } = examination;
  if (place.startsWith(FRESH_FOLDER)) return "found";
  const { reader, disk } = survey;
  const isGlob = hasWildcard(inFolder(target.written, target.folder));
  const matches = isGlob ? await reader.expand(place, MATCHES_HIDDEN.test(removal.command?.program ?? "")) : [];
  const paths = [...new Set([place, ...matches].map((path) => entryAt(path, disk)))];
  const recursive = removal.operation.kind === "delete" && removal.operation.recursive;
  const query = target.filter && { filter: target.filter, statusOf: statusReader(target, examination) };
  let isThere = false;
  for await (const [path, stats] of survey.reader.statAll(paths)) {
    const taken: Taken = isGlob && path !== paths[0] ? "swept" : "named";
    if (query) {
      const top = { path: target.written, name: posix.basename(target.written), type: typeOf(stats), depth: 0 };
      isThere = (await search(path, top, query, examination)) || isThere;
    } else {
      if (recursive || !stats.isDirectory()) await examine(path, stats, taken, survey, tally);
      isThere = true;
    }
  }
  if (isThere || (await isAccountedFor(target, paths[0] as string, examination))) return "found";
  // In `npx create-vite kit && cd kit`, the folder is missing only for now.
  if (survey.circumstances.site.local === "certain" && removal.mayFileArrive) return "absent";
  const entered = target.folder === undefined ? undefined : folderOf(target.folder, start);
  return entered !== undefined && !hasWildcard(entered) && !disk.locate(entered).exists ? "astray" : "absent";
}

/** Walks as `find` does. True if anything is taken. */
async function search(path: string, entry: Found, query: Query, examination: Examination): Promise<boolean> {
  const { filter, statusOf } = query;
  const { removal, survey, tally } = examination;
  // Only a loss matters here, since what a program finds by content lifts no stop.
  if (filter.holds && entry.type === "d" && (await survey.isInOutput(path))) return false;
  const { takes: byName, descends } = filter.test(entry);
  // The line may change a size, a mode or a date first, so those are a reason to stop, but not to pass.
  if (byName === undefined) tally.cannotTell();
  const lookedUp = byName === undefined && filter.needsStatus ? await survey.reader.stat(path) : undefined;
  const isPicked = lookedUp ? filter.test({ ...entry, status: statusOf(lookedUp) }).takes : byName;
  const takes =
    isPicked && (!filter.holds || filter.holds((await survey.reader.read(path, MAX_SEARCHED))?.toString() ?? ""));
  const recursive = removal.operation.kind === "delete" && removal.operation.recursive;
  if (takes && removal.splitsNames && /[\s'"\\]/.test(entry.path)) tally.cannotTell();
  const stats = takes && (recursive || entry.type !== "d") ? await survey.reader.stat(path) : undefined;
  if (stats) await examine(path, stats, "swept", survey, tally);
  if (stats || entry.type !== "d" || !descends) return stats !== undefined;

  let isAnyTaken = false;
  for (const inner of await survey.reader.list(path)) {
    const { name } = inner;
    const found = { path: join(entry.path, name), name, type: typeOf(inner), depth: entry.depth + 1 };
    isAnyTaken = (await search(join(path, name), found, query, examination)) || isAnyTaken;
  }
  return isAnyTaken;
}

/** A file that the line touches first is newer than all that the disk shows. */
function statusReader({ folder }: Target, { removal, start, survey }: Examination): Query["statusOf"] {
  const now = Date.now();
  const times = new Map<string, number | undefined>();
  const modifiedAt = (written: string): number | undefined =>
    getOrMake(times, written, () => {
      const path = absolutePathOf({ written, folder }, start);
      if (path === undefined) return undefined;
      const isTouched = removal.changesBefore.some(
        (each) => each.kind === "touched" && survey.pathOf(each, start) === normalise(path),
      );
      return isTouched ? now : attempt(() => statSync(path).mtimeMs);
    });
  return (stats) => ({ ...stats, now, modifiedAt });
}

/** True if the disk or the line shows why nothing is there, so that it is no sign of looking in the wrong place. */
async function isAccountedFor(target: Target, path: string, { removal, start, survey }: Examination): Promise<boolean> {
  const { disk, circumstances } = survey;
  if (circumstances.history.ownPaths.includes(path)) return true;
  const made = removal.changesBefore
    .filter(({ kind }) => kind !== "gone" && kind !== "touched")
    .flatMap((change) => survey.pathOf(change, start) ?? [])
    .map((each) => entryAt(each, disk));
  if (made.some((each) => overlap(each, path) && !disk.locate(each).exists)) return true;
  const nearest = ancestorsOf(path).find((each) => disk.locate(each).exists) ?? path;
  const entered = target.folder === undefined ? undefined : folderOf(target.folder, start);
  if (entered !== undefined && !disk.locate(entered).exists) return false;
  if ((await survey.isOwnFolder(nearest)) || (await survey.isInOutput(nearest))) return true;
  const names = target.filter?.names ?? (hasWildcard(target.written) ? [posix.basename(path)] : []);
  const seeksOutput = names.length > 0 && names.every((name) => outputName(name) === "always" || isGenerated(name));
  return seeksOutput && survey.isInProject(nearest);
}

function typeOf(entry: { isDirectory(): boolean; isSymbolicLink(): boolean }): Found["type"] {
  return entry.isDirectory() ? "d" : entry.isSymbolicLink() ? "l" : "f";
}
