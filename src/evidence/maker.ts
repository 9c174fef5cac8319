import { lstatSync, type Stats } from "node:fs";
import { posix } from "node:path";
import { isWithin } from "../classify/paths/spelling.js";
import { attempt } from "../util/errors.js";
import type { History, Period } from "./history.js";
import { isDatabase, isLeftover } from "./names.js";

/** An `unclear` entry is the agent's own only if its folder is. */
export type Maker = "agent" | "user" | "unclear";

/** Whose an entry is, by when it came into being and when it was last changed. */
export function makerOf(path: string, stats: Stats, history: History): Maker {
  const born = makerAt(stats.birthtimeMs, path, history);
  if (born === "user" || history.rewritten.includes(path)) return "user";
  if (history.movedIn.some((moved) => isWithin(path, moved))) return "user";
  // An unpacked file keeps an older date. A folder's changes show in its entries.
  if (stats.isDirectory() || stats.mtimeMs <= stats.birthtimeMs) return born;
  const changed = makerAt(stats.mtimeMs, path, history);
  // A program that runs for long writes its own logs and databases.
  const isByProgram = changed === "unclear" && (isDatabase(path) || isLeftover(path));
  return changed === "agent" || isByProgram ? born : changed;
}

/** For the few paths that a call names. `Survey` answers for whole folders, off the main thread. */
export function isOwn(path: string, stats: Stats, history: History): boolean {
  const maker = makerOf(path, stats, history);
  if (maker !== "unclear") return maker === "agent";
  const folder = posix.dirname(path);
  const folderStats = folder === path ? undefined : attempt(() => lstatSync(folder));
  return folderStats !== undefined && isOwn(folder, folderStats, history);
}

function makerAt(time: number, path: string, { periods }: History): Maker {
  const includes = ([from, to]: Period): boolean => from <= time && time <= to;
  const covers = ([, , named]: Period): boolean => !named || named.some((each) => isWithin(each, path));
  if (periods.findLast((period) => includes(period) && covers(period))) return "agent";
  return periods.some(includes) ? "unclear" : "user";
}
