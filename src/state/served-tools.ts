import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { basename } from "node:path";
import { attempt, errorCode } from "../util/errors.js";
import { tryRemove } from "../util/files.js";
import { readState, stateFilesIn, statePath, writeState } from "./folder.js";

const FOLDER = "served-tools";

/** Tells the user's hooks which tools one proxy judges, for as long as it runs. */
export class ServedTools {
  readonly #file = statePath(FOLDER, `${process.pid}-${randomUUID()}.json`);
  #written: string | undefined;

  publish(names: readonly string[]): void {
    if (names.join() === this.#written) return;
    for (const file of stateFilesIn(FOLDER)) if (!isOfLiveProxy(file)) rmSync(file, { force: true });
    writeState(this.#file, { v: 1, names });
    this.#written = names.join();
  }

  withdraw(): void {
    tryRemove(this.#file);
  }
}

/** One list for each running proxy. */
export function readServedTools(): string[][] {
  const files = (attempt(() => stateFilesIn(FOLDER)) ?? []).filter(isOfLiveProxy);
  return files.map((file) => attempt(() => readState<{ names: string[] }>(file)?.names)).filter(Array.isArray);
}

export function isOfLiveProxy(file: string): boolean {
  try {
    // Signal 0 only asks whether the process exists.
    return process.kill(Number.parseInt(basename(file), 10), 0);
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}
