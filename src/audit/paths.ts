import { lstatSync, openSync, readdirSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { attempt, errorCode } from "../util/errors.js";
import { makePrivateFolder } from "../util/files.js";

/** Every file and folder that belongs to the log, by the name given and by the one that a link leads to. */
export function logPaths(path: string): string[] {
  const names = new Set([path, attempt(() => realLogPath(path)) ?? path]);
  return [...names].flatMap((log) => [log, rotatedPath(log), archiveFolder(log), pendingFolder(log)]);
}

export function rotatedPath(log: string): string {
  return `${log}.1`;
}

/** Holds the segments from before the rotated file. */
export function archiveFolder(log: string): string {
  return `${log}.archive`;
}

/** Holds the writes and rotations that are under way. */
export function pendingFolder(log: string): string {
  return `${log}.pending`;
}

/** Follows a link to the log, so that everyone means the same file and the same neighbours by it. */
export function realLogPath(path: string): string {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  // The link dangles for a moment at each rotation, so `realpath` would not do.
  const target = resolve(realpathSync(dirname(path)), readlinkSync(path));
  return statSync(path, { throwIfNoEntry: false })?.isFile() === false ? path : realLogPath(target);
}

export function namesIn(folder: string): string[] {
  return unlessMissing(() => readdirSync(folder)) ?? [];
}

/** Gives undefined if a file or folder that `work` needs is not there. */
export function unlessMissing<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (errorCode(error) === "ENOENT") return undefined;
    throw error;
  }
}

/** Opens a file that only its owner may read, and makes its folder if that is missing. */
export function openPrivately(path: string, flags: string | number): number {
  const open = (): number => openSync(path, flags, 0o600);
  const fd = unlessMissing(open);
  if (fd !== undefined) return fd;
  makePrivateFolder(dirname(path));
  return open();
}
