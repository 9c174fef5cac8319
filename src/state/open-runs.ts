import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { basename } from "node:path";
import { attempt } from "../util/errors.js";
import { tryRemove } from "../util/files.js";
import { readState, stateFilesIn, statePath, writeState } from "./folder.js";
import { isOfLiveProxy } from "./served-tools.js";

const FOLDER = "open-runs";

/** A proxy's run whose end is not in the log yet. */
export interface OpenRun {
  readonly id: string;
  /** In milliseconds since 1970. */
  readonly startedAt: number;
}

interface Stored extends OpenRun {
  readonly log: string;
  /** A process id means nothing to another machine that shares the home folder. */
  readonly host: string;
}

export function newRun(): OpenRun {
  return { id: `${process.pid}-${randomUUID()}`, startedAt: Date.now() };
}

export function markOpen(run: OpenRun, log: string): void {
  writeState(statePath(FOLDER, `${run.id}.json`), { v: 1, ...run, log, host: hostname() });
}

/** True for only one of the processes that try. */
export function markEnded(id: string): boolean {
  return tryRemove(statePath(FOLDER, `${id}.json`));
}

/** The open runs of one log whose processes are gone. Each is handed out once. */
export function takeKilledRuns(log: string): OpenRun[] {
  const files = stateFilesIn(FOLDER).filter((file) => !isOfLiveProxy(file));
  return files.flatMap((file) => {
    const run = attempt(() => readState<Stored>(file));
    return run?.log === log && run.host === hostname() && markEnded(basename(file, ".json")) ? run : [];
  });
}
