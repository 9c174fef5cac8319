import { hash } from "node:crypto";
import { closeSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { ArchivedFile } from "./archived-file.js";
import { type Log, openLog } from "./files.js";
import { readLines } from "./lines.js";
import { type LogFile, openLogFile } from "./log-file.js";
import { realLogPath } from "./paths.js";
import { type LogLine, logLines, type Stretch } from "./read.js";

const POLL_MS = 100;

/** How far each file has been read. A file is known by its first line, which rotation and compression leave alone. */
type Offsets = Map<string, number>;

/** Yields the whole lines that each look at the log finds, for ever. `findStart` says where to begin. */
export async function* followLog(
  path: string,
  findStart: (files: readonly LogFile[]) => readonly Stretch[],
  since?: number,
): AsyncGenerator<Iterable<LogLine>> {
  let finished: Set<string> | undefined;
  let offsets: Offsets = new Map();
  let newest: string | undefined;
  for (; ; await sleep(POLL_MS)) {
    const current = newest ? openIfStill(path, newest) : undefined;
    const { files, close } = current ?? openLog(path, since);
    try {
      const unfinished = files.filter((file) => !(file instanceof ArchivedFile && finished?.has(file.id)));
      const stretches = finished ? unfinished.map((file) => resume(file, offsets)) : findStart(files);
      if (current === undefined) {
        const recent = files.filter((file) => !(file instanceof ArchivedFile));
        offsets = new Map(recent.map((file) => [identify(file), file.size]));
        newest = [...offsets.keys()].at(-1);
        finished = new Set(files.flatMap((file) => (file instanceof ArchivedFile ? file.id : [])));
      }
      yield readOn(stretches, offsets);
    } finally {
      close();
    }
  }
}

/** Until a rotation, all that is new lies in the same file, and a large archive need not be listed. */
function openIfStill(path: string, id: string): Log | undefined {
  const file = openLogFile(realLogPath(path));
  if (file === undefined) return undefined;
  const close = (): void => closeSync(file.fd);
  if (identify(file) === id) return { files: [file], close };
  close();
  return undefined;
}

function resume(file: LogFile, offsets: Offsets): Stretch {
  const from = offsets.get(identify(file)) ?? 0;
  return { file, from: from > file.size ? 0 : from };
}

function* readOn(stretches: readonly Stretch[], offsets: Offsets): Generator<LogLine> {
  for (const { file, from } of stretches) {
    let offset = from;
    for (const line of logLines(file, from)) {
      // The rest of it may be on its way.
      if (!line.terminated) break;
      offset = line.end;
      yield line;
    }
    offsets.set(identify(file), offset);
  }
}

/** Reads the file's first line, so it is not for use at every line. */
export function identify(file: LogFile): string {
  const [first] = readLines(file);
  return first === undefined ? "" : hash("sha256", first.bytes);
}
