import { closeSync, constants, fstatSync, lstatSync, openSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { errorCode } from "../util/errors.js";

/** One file of the log, open for reading, as it was at that moment. */
export interface LogFile {
  readonly path: string;
  readonly fd: number;
  readonly size: number;
}

export function rotatedPath(path: string): string {
  return `${path}.1`;
}

/** Follows a link to the log, so that everyone means the same file and the same neighbours by it. */
export function realLogPath(path: string): string {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  // The link dangles for a moment at each rotation, so `realpath` would not do.
  const target = resolve(realpathSync(dirname(path)), readlinkSync(path));
  return statSync(path, { throwIfNoEntry: false })?.isFile() === false ? path : realLogPath(target);
}

/** Opens the rotated file and the current one, whichever exist, in that order. */
export function openLog(path: string): LogFile[] {
  const current = realLogPath(path);
  const older = openLogFile(rotatedPath(current));
  const files = [older, openLogFile(current)].filter((file) => file !== undefined);
  if (statSync(rotatedPath(current), { throwIfNoEntry: false })?.ino === (older && fstatSync(older.fd).ino)) {
    return files;
  }
  // A rotation fell between the two, so they are not neighbours.
  closeLog(files);
  return openLog(path);
}

export function closeLog(files: readonly LogFile[]): void {
  for (const file of files) closeSync(file.fd);
}

export async function withLog<T>(path: string, use: (files: readonly LogFile[]) => T | Promise<T>): Promise<T> {
  const files = openLog(path);
  try {
    return await use(files);
  } finally {
    closeLog(files);
  }
}

export function openLogFile(path: string): LogFile | undefined {
  try {
    // Without O_NONBLOCK, opening a named pipe waits for ever.
    const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const stats = fstatSync(fd);
    if (stats.isFile()) return { path, fd, size: stats.size };
    closeSync(fd);
    throw new Error("it is not a regular file");
  } catch (error) {
    if (errorCode(error) === "ENOENT") return undefined;
    throw new Error(`Cannot read the audit log ${path}: ${(error as Error).message}`);
  }
}
