import { lstatSync } from "node:fs";
import { allCommandsOf } from "../classify/commands.js";
import { Disk } from "../classify/paths/disk.js";
import { foldersMadeBy, restoresWork, rewritesUnnamedFiles } from "../classify/removal/moves.js";
import type { ClassifiedCall } from "../classify/types.js";
import { attempt } from "../util/errors.js";
import { isFolder } from "../util/files.js";
import { noteMoves } from "./arrivals.js";
import { isOwn } from "./maker.js";
import { absolutePathOf, entryAt, folderOf, startsOf } from "./places.js";

/**
 * When a call ran, in milliseconds since the epoch. `named` is set if new files need not be the call's own work: it ran
 * for long enough that the user may have saved one, or it rewrote files unseen. It then vouches only for these paths.
 */
export type Period = [from: number, to: number, named?: string[]];

/** What a session's calls have done to the disk. It is plain JSON, so that it can be kept in a file. */
export interface History {
  /** One for each call that can make files. */
  periods: Period[];
  /** Those that have not ended yet. */
  running: [callId: string, from: number][];
  /** Where the user's files were moved to. They are not new, though a move to another disk makes them look it. */
  movedIn: string[];
  /** Copies of the user's files. Once the original is removed, such a copy counts as moved in. */
  copies: [from: string, to: string][];
  /** The user's files that a call wrote. Many tools do that by putting a new file in their place. */
  rewritten: string[];
  /** The agent's own entries that a later call changed. If one is gone, that is no sign of looking in the wrong place. */
  ownPaths: string[];
  /** By server: where its shell would be by now, if it stays open between calls. */
  shellFolders: [server: string, folder: string][];
}

/** File times come from a clock that ticks at least this often, so they can lie before the call that made them. */
const TICK_MS = process.platform === "win32" ? 16 : 10;
const LONG_CALL_MS = 10_000;
const MAX_OPERANDS = 100;
const MAX_PERIODS = 2000;
const MAX_RUNNING = 100;
const MAX_PATHS = 2000;
const READS_ONLY = /^(?:ls|cat|grep|rg|head|tail|wc|pwd|cd|echo|stat|du|which|sleep|test|nl|true)$/;

export function createHistory(): History {
  return { periods: [], running: [], movedIn: [], copies: [], rewritten: [], ownPaths: [], shellFolders: [] };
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
  for (const [, from] of at < 0 ? [] : history.running.splice(at, 1)) history.periods.push(periodOf(call, from));
  if (history.periods.length > MAX_PERIODS) history.periods.shift();

  const { entered } = call;
  if (entered === undefined || call.site?.local !== "likely") return;
  const folder = folderOf(entered, {
    home: call.site.home,
    base: shellFolderOf(history, server) ?? call.site.bases[0],
  });
  if (!folder || !isFolder(folder)) return;
  history.shellFolders = [...history.shellFolders.filter(([name]) => name !== server), [server, folder]];
}

export function shellFolderOf(history: History, server: string): string | undefined {
  return history.shellFolders.find(([name]) => name === server)?.[1];
}

function periodOf(call: ClassifiedCall, from: number): Period {
  // `Date.now` rounds down, and file times do not.
  const to = Date.now() + 1;
  const isUnclear = to - from > LONG_CALL_MS || allCommandsOf(call).some(rewritesUnnamedFiles);
  return isUnclear ? [from, to, madeByName(call, from)] : [from, to];
}

function canMakeFiles(call: ClassifiedCall): boolean {
  const all = allCommandsOf(call);
  if (all.some(restoresWork)) return false;
  return call.paths.some(({ effect }) => effect) || all.some(({ program }) => !READS_ONLY.test(program));
}

/** The paths that a call names and that came into being since it started. Its other words are not kept. */
function madeByName(call: ClassifiedCall, since: number): string[] {
  const { paths, site } = call;
  const operands = allCommandsOf(call)
    .flatMap((command) => [
      ...foldersMadeBy(command),
      ...command.args.map((written) => ({ written, folder: command.folder })),
    ])
    .slice(0, MAX_OPERANDS);
  const disk = new Disk();
  const places = (site ? startsOf(site) : []).flatMap((start) =>
    operands.flatMap((each) => absolutePathOf(each, start) ?? []),
  );
  const written = paths.flatMap(({ effect, places }) => (effect ? places.map(({ real }) => real) : []));
  const named = new Set([...places.map((place) => entryAt(place, disk)), ...written.slice(0, MAX_OPERANDS)]);
  return [...named].filter((path) => (attempt(() => lstatSync(path).birthtimeMs) ?? 0) >= since);
}

function noteChange(history: History, path: string): void {
  if (history.rewritten.includes(path)) return;
  const stats = attempt(() => lstatSync(path));
  if (stats && isOwn(path, stats, history)) {
    if (!history.ownPaths.includes(path)) history.ownPaths = [...history.ownPaths.slice(-MAX_PATHS), path];
  } else if (stats?.isFile()) history.rewritten.push(path);
}
