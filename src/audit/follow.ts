import { fstatSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { closeLog, type LogFile, openLog } from "./files.js";
import { type LogLine, logLines } from "./read.js";

const POLL_MS = 100;

/** A file, and the offset up to which it has been read. */
interface Cursor {
  readonly file: LogFile;
  offset: number;
}

/**
 * Yields the whole lines that each look at the log finds, for ever. `findStart` says where to begin in each file.
 * Files are known by inode, and stay open until the next look, so that rotation loses and repeats nothing.
 */
export async function* followLog(
  path: string,
  findStart: (files: readonly LogFile[]) => readonly number[],
): AsyncGenerator<Iterable<LogLine>> {
  let files = openLog(path);
  try {
    const starts = findStart(files);
    let cursors = new Map(files.map((file, index) => [inode(file), { file, offset: starts[index] ?? 0 }]));
    for (;;) {
      yield readOn(cursors.values());
      await sleep(POLL_MS);
      const previous = files;
      files = openLog(path);
      try {
        const present = new Set(files.map(inode));
        yield readOn([...cursors].filter(([id]) => !present.has(id)).map(([, cursor]) => cursor));
      } finally {
        closeLog(previous);
      }
      const known = cursors;
      cursors = new Map(files.map((file) => [inode(file), { file, offset: known.get(inode(file))?.offset ?? 0 }]));
    }
  } finally {
    closeLog(files);
  }
}

function* readOn(cursors: Iterable<Cursor>): Generator<LogLine> {
  for (const cursor of cursors) {
    const { size } = fstatSync(cursor.file.fd);
    if (size < cursor.offset) cursor.offset = 0;
    for (const line of logLines({ ...cursor.file, size }, cursor.offset)) {
      // The rest of it may be on its way.
      if (!line.terminated) break;
      cursor.offset = line.end;
      yield line;
    }
  }
}

function inode(file: LogFile): bigint {
  return fstatSync(file.fd, { bigint: true }).ino;
}
