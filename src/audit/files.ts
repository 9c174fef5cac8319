import { closeSync, statSync } from "node:fs";
import { listArchive, listSegments } from "./archive.js";
import { ArchivedFile, type BlockCache } from "./archived-file.js";
import { describeFile, type LogFile, type OpenFile, openLogFile } from "./log-file.js";
import { realLogPath, rotatedPath } from "./paths.js";
import { filesInTransit } from "./rotation.js";

export type { LogFile } from "./log-file.js";

const MAX_TRIES = 10_000;

export interface Log {
  /** Oldest first, with none left out between them. */
  readonly files: readonly LogFile[];
  close(): void;
}

/** With `since`, in milliseconds since 1970, the archived segments that ended before then are left out, unread. */
export async function withLog<T>(
  path: string,
  use: (files: readonly LogFile[]) => T | Promise<T>,
  since?: number,
): Promise<T> {
  const { files, close } = openLog(path, since);
  try {
    return await use(files);
  } finally {
    close();
  }
}

export function openLog(path: string, since = Number.NEGATIVE_INFINITY): Log {
  const log = realLogPath(path);
  const { recent, names } = takeSnapshot(log);
  const segments = listSegments(log, names);
  const firstWanted = segments.findIndex(({ endsAt }) => !(endsAt < since));
  const skipped = firstWanted === -1 ? segments.length : firstWanted;
  const cache: BlockCache = {};
  const files = [
    ...segments.slice(skipped).map((segment) => new ArchivedFile(segment, cache)),
    // Measured again, so that the record of any deletion from the archive is within reach.
    ...recent.map((file) => ({ ...describeFile(file.path, file.fd), isRotated: file.path !== log })),
  ];
  if (skipped > 0 && files[0] !== undefined) Object.assign(files[0], { followsSkipped: true });
  return { files, close: () => closeAll(recent) };
}

/** Opens the files that are not archived yet, and lists the archive, at a moment when no rotation moves any. */
function takeSnapshot(log: string): { recent: OpenFile[]; names: string[] } {
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const paths = recentPaths(log);
    const recent = paths.flatMap((path) => openLogFile(path) ?? []);
    const names = listArchive(log);
    const isInPlace = (path: string): boolean =>
      statSync(path, { bigint: true, throwIfNoEntry: false })?.ino === recent.find((file) => file.path === path)?.inode;
    if (recentPaths(log).join() === paths.join() && paths.every(isInPlace)) return { recent, names };
    closeAll(recent);
  }
  throw new Error(`Cannot read the audit log ${log}: its files never stay in place for long enough`);
}

function recentPaths(log: string): string[] {
  const { older, current } = filesInTransit(log);
  return [...older, rotatedPath(log), ...current, log];
}

function closeAll(files: readonly OpenFile[]): void {
  for (const { fd } of files) closeSync(fd);
}
