import { lstatSync, type Stats } from "node:fs";
import { Disk } from "../classify/paths/disk.js";
import { restoresWork } from "../classify/removal/moves.js";
import type { ClassifiedCall, Site } from "../classify/types.js";
import { attempt } from "../util/errors.js";
import { arrivalsOf, folderOf, isWithin, overlap } from "./places.js";

/** What a session's calls have done to the disk. It is plain JSON, so that it can be kept in a file. */
export interface History {
  /** When calls that can make files ran, in milliseconds since the epoch. */
  periods: [from: number, to: number][];
  /** Those that have not ended yet. */
  running: [callId: string, from: number][];
  /** Where the user's files were moved to. They are not new, though a move to another disk makes them look it. */
  movedIn: string[];
  /** The user's files that a call wrote. Many tools do that by putting a new file in their place. */
  rewritten: string[];
  /** The agent's own entries that a later call changed. If one is gone, that is no sign of looking in the wrong place. */
  ownPaths: string[];
  /** By server: where its shell would be by now, if it stays open between calls. */
  shellFolders: [server: string, folder: string][];
}

/** File times come from a clock that ticks at least this often, so they can lie before the call that made them. */
const TICK_MS = process.platform === "win32" ? 16 : 10;
const MAX_PERIODS = 2000;
const MAX_RUNNING = 100;
const MAX_PATHS = 2000;
const READS_ONLY = /^(?:ls|cat|grep|rg|head|tail|wc|pwd|cd|echo|stat|du|which|sleep|test|nl|true)$/;

export function createHistory(): History {
  return { periods: [], running: [], movedIn: [], rewritten: [], ownPaths: [], shellFolders: [] };
}

/** Notes a call that is about to run. */
export function noteCall(history: History, callId: string, call: ClassifiedCall): void {
  const { site } = call;
  if (!site || !canMakeFiles(call)) return;
  if (!noteMoves(history, call, site) || history.rewritten.length > MAX_PATHS) {
    // The user's files may now be anywhere, so nothing made so far can be told from them.
    Object.assign(history, { periods: [], running: [], rewritten: [] });
    return;
  }
  for (const { places, matches = [], effect } of call.paths) {
    for (const { real, exists } of effect ? [...places, ...matches] : []) if (exists) noteChange(history, real);
  }
  history.running = [...history.running.slice(-MAX_RUNNING), [callId, Date.now() - TICK_MS]];
}

/** Notes that a call has ended. */
export function noteResult(history: History, callId: string, server: string, call: ClassifiedCall): void {
  const at = history.running.findIndex(([id]) => id === callId);
  // `Date.now` rounds down, and file times do not.
  for (const [, from] of at < 0 ? [] : history.running.splice(at, 1)) history.periods.push([from, Date.now() + 1]);
  if (history.periods.length > MAX_PERIODS) history.periods.shift();

  const { entered } = call;
  if (entered === undefined || call.site?.local !== "likely") return;
  const folder = folderOf(entered, {
    home: call.site.home,
    base: shellFolderOf(history, server) ?? call.site.bases[0],
  });
  if (!folder || !attempt(() => lstatSync(folder))) return;
  history.shellFolders = [...history.shellFolders.filter(([name]) => name !== server), [server, folder]];
}

export function shellFolderOf(history: History, server: string): string | undefined {
  return history.shellFolders.find(([name]) => name === server)?.[1];
}

/** True if an entry came into being during a call, and nobody has changed it between calls. */
export function isOwn(path: string, stats: Stats, history: History): boolean {
  const isInCall = (time: number): boolean =>
    history.periods.findLast(([from, to]) => from <= time && time <= to) !== undefined;
  if (!isInCall(stats.birthtimeMs)) return false;
  // An unpacked file keeps an older date. A folder's changes show in its entries.
  const isUntouched = stats.isDirectory() || stats.mtimeMs <= stats.birthtimeMs || isInCall(stats.mtimeMs);
  return isUntouched && !history.rewritten.includes(path) && !history.movedIn.some((moved) => isWithin(path, moved));
}

function canMakeFiles({ commands, paths }: ClassifiedCall): boolean {
  const all = commands.flatMap(({ script }) => script.commands);
  if (all.some(restoresWork)) return false;
  return paths.some(({ effect }) => effect) || all.some(({ program }) => !READS_ONLY.test(program));
}

/** False if something is moved to a place that is not known. */
function noteMoves(history: History, { moves = [] }: ClassifiedCall, { home, bases }: Site): boolean {
  const disk = new Disk();
  for (const move of moves.filter(({ isLink }) => !isLink)) {
    for (const base of bases.length > 0 ? bases : [undefined]) {
      const arrivals = arrivalsOf(move, { home, base }, disk);
      if (!arrivals || history.movedIn.length > MAX_PATHS) return false;
      for (const { from, to } of arrivals) {
        if (!history.movedIn.includes(to) && holdsUsersFiles(from, history)) history.movedIn.push(to);
      }
    }
  }
  return true;
}

function holdsUsersFiles(path: string | undefined, history: History): boolean {
  if (path === undefined || history.movedIn.some((moved) => overlap(moved, path))) return true;
  const stats = attempt(() => lstatSync(path));
  return stats !== undefined && !isOwn(path, stats, history);
}

function noteChange(history: History, path: string): void {
  if (history.rewritten.includes(path)) return;
  const stats = attempt(() => lstatSync(path));
  if (stats && isOwn(path, stats, history)) {
    if (!history.ownPaths.includes(path)) history.ownPaths = [...history.ownPaths.slice(-MAX_PATHS), path];
  } else if (stats?.isFile()) history.rewritten.push(path);
}
