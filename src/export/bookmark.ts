import { hash } from "node:crypto";
import { resolve } from "node:path";
import { identify } from "../audit/follow.js";
import { readLinesBackwards } from "../audit/lines.js";
import type { LogFile } from "../audit/log-file.js";
import { realLogPath } from "../audit/paths.js";
import type { Stretch } from "../audit/read.js";
import { readState, stateFileFor, writeState } from "../state/folder.js";

/** The last record that a collector has taken. */
interface Bookmark {
  /** What `identify` gives for its file, which holds through rotation and compression. */
  readonly file: string;
  /** The offset just past its line. */
  readonly end: number;
  /** What `lineDigest` gives for its line. */
  readonly line: string;
  readonly seq: number | null;
}

/** One for each log and collector. A key in the URL is no part of it, so a new key does not send everything again. */
export function bookmarkFile(log: string, { origin, pathname }: URL): string {
  return stateFileFor("export", [resolve(realLogPath(log)), origin + pathname]);
}

export function readBookmark(file: string): Bookmark | "none" | "damaged" {
  try {
    const stored = readState<Bookmark & { v: number }>(file);
    if (stored === undefined) return "none";
    return stored.v === 1 && Number.isSafeInteger(stored.end) ? stored : "damaged";
  } catch {
    return "damaged";
  }
}

export function writeBookmark(file: string, bookmark: Bookmark): void {
  try {
    writeState(file, { v: 1, ...bookmark });
  } catch (error) {
    throw new Error(`Cannot save how far the export has come: ${(error as Error).message}`);
  }
}

export function lineDigest(line: string): string {
  return hash("sha256", line);
}

/** What follows the bookmark. If its record is gone, that is all that may not have been sent. */
export function resumeFrom(files: readonly LogFile[], bookmark: Bookmark): { stretches: Stretch[]; isExact: boolean } {
  const isItsFile = (file: LogFile): boolean => identify(file) === bookmark.file;
  const exact = files.findLastIndex((file) => isItsFile(file) && holds(file, bookmark));
  const isExact = exact !== -1;
  const at = isExact ? exact : files.findIndex(isItsFile);
  const rest = files.slice(Math.max(at, 0));
  return { isExact, stretches: rest.map((file, n) => ({ file, from: isExact && n === 0 ? bookmark.end : 0 })) };
}

function holds(file: LogFile, { end, line }: Bookmark): boolean {
  const [last] = end <= file.size ? readLinesBackwards(file, end) : [];
  return last !== undefined && lineDigest(last.bytes.toString()) === line;
}
