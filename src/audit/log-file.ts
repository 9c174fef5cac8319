import { closeSync, constants, fstatSync, openSync, readSync } from "node:fs";
import { errorCode } from "../util/errors.js";

/** One segment of the log, as it was when it was opened. A compressed one reads like a plain one. */
export interface LogFile {
  readonly path: string;
  readonly size: number;
  /** Set once a part of it has proved unreadable. That part reads as a line that is no record. */
  readonly damage?: string | undefined;
  /** The segments before it were left out on request. */
  readonly followsSkipped?: boolean;
  /** A rotation has moved it aside, so a newer file should follow. */
  readonly isRotated?: boolean;
  /** Fills the buffer, or as much of it as the file can, and gives the number of bytes. */
  read(buffer: Buffer, offset: number): number;
}

export interface OpenFile extends LogFile {
  readonly fd: number;
  readonly inode: bigint;
}

/** Gives undefined if there is no such file. */
export function openLogFile(path: string): OpenFile | undefined {
  try {
    // Without O_NONBLOCK, opening a named pipe waits for ever.
    return describeFile(path, openSync(path, constants.O_RDONLY | constants.O_NONBLOCK));
  } catch (error) {
    if (errorCode(error) === "ENOENT") return undefined;
    throw new Error(`Cannot read the audit log ${path}: ${(error as Error).message}`);
  }
}

export function withLogFile<T>(path: string, use: (file: OpenFile) => T): T | undefined {
  const file = openLogFile(path);
  if (file === undefined) return undefined;
  try {
    return use(file);
  } finally {
    closeSync(file.fd);
  }
}

/** Closes `fd` and throws, unless it is a regular file. */
export function describeFile(path: string, fd: number): OpenFile {
  // Windows' file numbers do not fit in a double.
  const stats = fstatSync(fd, { bigint: true });
  if (!stats.isFile()) {
    closeSync(fd);
    throw new Error("it is not a regular file");
  }
  const read = (buffer: Buffer, offset: number): number => readSync(fd, buffer, 0, buffer.length, offset);
  return { path, fd, inode: stats.ino, size: Number(stats.size), read };
}

/** Gives fewer bytes if the file ends first. */
export function readBytes(file: LogFile, offset: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.subarray(0, file.read(buffer, offset));
}
