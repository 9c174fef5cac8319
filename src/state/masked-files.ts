import { existsSync, statSync } from "node:fs";
import { attempt } from "../util/errors.js";
import { tryRemove } from "../util/files.js";
import { readState, stateFileFor, stateFilesIn, statePath, writeState } from "./folder.js";

// The paths of the files in which any of the user's guards has masked a secret. One note for each, so that guards
// never write over one another's.
const FOLDER = "masked-files";
/** A folder's time is coarse, so a second change just after a first may not show in it. */
const CLOCK_SLACK_MS = 100;

export interface MaskedFileNote {
  readonly path: string;
  /** When a secret was last found in it, in milliseconds since the epoch. */
  readonly time: number;
}

export function noteMaskedFile(path: string): void {
  writeState(stateFileFor(FOLDER, path), { v: 1, path });
}

export function forgetMaskedFile(path: string): void {
  tryRemove(stateFileFor(FOLDER, path));
}

export function wasMasked(path: string): boolean {
  return existsSync(stateFileFor(FOLDER, path));
}

/** Follows the notes as guards write them. */
export class MaskedFileNotes {
  readonly #folder = statePath(FOLDER);
  #times = new Map<string, number>();
  #listed = { folderTime: 0, at: 0 };

  /** The notes that are new or renewed since the last look, oldest first. As a rule it costs one `stat`. */
  readNew(): MaskedFileNote[] {
    const folderTime = timeOf(this.#folder);
    if (folderTime === this.#listed.folderTime && this.#listed.at > folderTime + CLOCK_SLACK_MS) return [];
    this.#listed = { folderTime, at: Date.now() };
    const earlier = this.#times;
    this.#times = new Map((attempt(() => stateFilesIn(FOLDER)) ?? []).map((file) => [file, timeOf(file)]));
    const notes = [...this.#times].flatMap(([file, time]) => {
      if (earlier.get(file) === time) return [];
      const path = attempt(() => readState<{ path: unknown }>(file)?.path);
      if (typeof path === "string") return { path, time };
      tryRemove(file);
      return [];
    });
    return notes.sort((a, b) => a.time - b.time);
  }
}

function timeOf(path: string): number {
  return attempt(() => statSync(path, { throwIfNoEntry: false })?.mtimeMs) ?? 0;
}
