import { posix } from "node:path";
import { compileWildcard, hasWildcard } from "../classify/glob.js";
import { isWithin } from "../classify/paths/spelling.js";
import type { Change } from "../classify/removal/types.js";
import { inFolder, MAX_FOLDER_LENGTH } from "../classify/shell/folder.js";
import type { Cd, FailedMkdir, Route } from "../classify/shell/route.js";
import type { Position } from "../classify/shell/types.js";
import { isFolder } from "../util/files.js";
import type { Examination } from "./deletion.js";
import { ancestorsOf, FRESH_FOLDER, folderOf, overlap, type Start } from "./places.js";

/** As `cd` commands spell it. Undefined is where the script starts. */
type Folder = string | undefined;

/** Where a shell may be. */
export interface Whereabouts {
  readonly folders: readonly Folder[];
  /** True if it may be anywhere else too. */
  readonly isLost: boolean;
  /** True if a `cd` on the way may have failed. */
  readonly hasStrayed: boolean;
}

/** Each `cd` that may fail can double the folders. */
const MAX_FOLDERS = 16;
/** Keeps the walk inside the call stack. */
const MAX_STEPS = 500;
const NOWHERE: Whereabouts = { folders: [], isLost: false, hasStrayed: false };

/** Follows a command's route over the disk. `folders` holds only those other than the one that the line seems to lead to. */
export function whereElse({ folder, route }: Position, examination: Examination): Whereabouts {
  const { start } = examination;
  const { folders, isLost, hasStrayed } = follow(route, examination, MAX_STEPS);
  const others = folders.filter((each) => folderOf(each, start) !== folderOf(folder, start));
  return { folders: others, isLost: isLost || folders.length === 0, hasStrayed };
}

function follow(route: Route, examination: Examination, steps: number): Whereabouts {
  const { start, survey } = examination;
  const before = (earlier: Route): Whereabouts => follow(earlier, examination, steps - 1);
  if (steps === 0) return { folders: [], isLost: true, hasStrayed: true };
  return survey.placeOf(route, start, (): Whereabouts => {
    switch (route.kind) {
      case "start":
        return { ...NOWHERE, folders: [undefined] };
      case "closed":
        return NOWHERE;
      case "cd":
        return route.targets.reduce(
          (all, target) => merged(all, enter(target, route, before(route.from), examination), start),
          NOWHERE,
        );
      case "failed mkdir":
        return whereMkdirFails(route, before(route.from), examination);
      case "back": {
        const here = before(route.from);
        if (!here.isLost && !here.hasStrayed) return before(route.to);
        return route.hasNoOtherFolder ? merged(before(route.to), here, start) : { ...here, folders: [], isLost: true };
      }
      case "either":
        return merged(before(route.one), before(route.other), start);
      case "doubt":
        return route.isLost ? { ...before(route.from), folders: [], isLost: true } : before(route.from);
    }
  });
}

/** A folder that is missing now may be there by then, so any `cd` may succeed. */
function enter(
  target: string,
  { command, targets, outcome }: Cd,
  from: Whereabouts,
  examination: Examination,
): Whereabouts {
  const { removal, start } = examination;
  const changes = removal.changesBeforeStep?.get(command) ?? [];
  // Several targets may also be one value that the shell splits, which `cd` refuses.
  const mayFailIn = (folder: Folder): boolean =>
    targets.length > 1 || !isSureFolder(inFolder(target, folder), changes, examination);
  const isFromAnywhere = inFolder(target, "elsewhere") === inFolder(target, undefined);
  const folders = (isFromAnywhere ? [undefined] : from.folders).map((folder) => inFolder(target, folder));
  const success = { ...from, folders, isLost: from.isLost && !isFromAnywhere };
  if (outcome === "succeeds") return success;
  const stays = from.folders.filter(mayFailIn);
  const isLost = from.isLost && (!isFromAnywhere || mayFailIn(undefined));
  const failure = { folders: stays, isLost, hasStrayed: isLost || stays.length > 0 };
  return outcome === "fails" ? failure : merged(success, failure, start);
}

function whereMkdirFails({ command, targets }: FailedMkdir, from: Whereabouts, examination: Examination): Whereabouts {
  const changes = examination.removal.changesBeforeStep?.get(command) ?? [];
  const failsIn = (folder: Folder): boolean => {
    const paths = targets.map((target) => posix.normalize(inFolder(target, folder)).replace(/(?<=.)\/$/, ""));
    const isThere = (path: string): boolean => isSureFolder(path, changes, examination);
    return paths.some(
      (path) => isThere(path) || !(paths.includes(posix.dirname(path)) || isThere(posix.dirname(path))),
    );
  };
  const folders = from.folders.filter(failsIn);
  return from.isLost || folders.length > 0 ? { ...from, folders, hasStrayed: true } : NOWHERE;
}

function isSureFolder(folder: string, changes: readonly Change[], examination: Examination): boolean {
  const { start, survey } = examination;
  const path = folderOf(folder, start);
  if (path === undefined || hasWildcard(path)) return false;
  survey.reader.count(1 + changes.length);
  const last = changes.findLast((change) => bearsOn(change, path, examination));
  return last ? last.kind !== "gone" : path === FRESH_FOLDER || isFolder(path);
}

/** True if a change may take away the folder at `path`, or is sure to make it. */
export function bearsOn(change: Change, path: string, examination: Examination): boolean {
  const changed = examination.survey.pathOf(change, examination.start);
  if (changed === undefined || change.mayBeSkipped) return false;
  switch (change.kind) {
    case "gone":
      return hasWildcard(changed) ? ancestorsOf(path).some(compileWildcard(changed)) : isWithin(path, changed);
    case "folder":
      return isWithin(changed, path);
    case "copy":
      return overlap(changed, path) && !isFolder(changed);
    default:
      return false;
  }
}

function merged(one: Whereabouts, other: Whereabouts, start: Start): Whereabouts {
  const all = [...one.folders, ...other.folders];
  const short = all.filter((folder = "") => folder.length <= MAX_FOLDER_LENGTH);
  const byPath = new Map(short.map((folder) => [folderOf(folder, start), folder]));
  return {
    folders: [...byPath.values()].slice(0, MAX_FOLDERS),
    isLost: one.isLost || other.isLost || short.length < all.length || byPath.size > MAX_FOLDERS,
    hasStrayed: one.hasStrayed || other.hasStrayed,
  };
}
