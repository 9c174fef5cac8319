import { closeSync, constants, fstatSync, lstatSync, openSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";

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

/** Gives the rotated file and the current one, whichever exist, to `use`, and closes them afterwards. */
export async function withLog<T>(path: string, use: (files: readonly LogFile[]) => T | Promise<T>): Promise<T> {
  const files = openPair(realLogPath(path));
  try {
    return await use(files);
  } finally {
    for (const file of files) closeSync(file.fd);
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

/** Whether the name still leads to the file that was opened. */
export function isStillAt(path: string, file: LogFile | undefined): boolean {
  const found = statSync(path, { throwIfNoEntry: false });
  return found?.ino === (file && fstatSync(file.fd).ino);
}

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException).code;
}

function openPair(path: string): LogFile[] {
  const older = openLogFile(rotatedPath(path));
  const files = [older, openLogFile(path)].filter((file) => file !== undefined);
  if (isStillAt(rotatedPath(path), older)) return files;
  // A rotation fell between the two, so they are not neighbours.
  for (const file of files) closeSync(file.fd);
  return openPair(path);
}
