import { existsSync, rmSync, statSync } from "node:fs";
import { attempt } from "../util/errors.js";
import { readState, stateFileFor, stateFilesIn, writeState } from "./folder.js";

// The paths of the files in which any of the user's guards has masked a secret. One state file for each, so that
// guards never write over one another's.
const FOLDER = "masked-files";

export function noteMaskedFile(path: string): void {
  writeState(stateFileFor(FOLDER, path), { v: 1, path });
}

export function forgetMaskedFile(path: string): void {
  attempt(() => rmSync(stateFileFor(FOLDER, path)));
}

export function wasMasked(path: string): boolean {
  return existsSync(stateFileFor(FOLDER, path));
}

/** The most recently masked first. Notes past `limit`, and damaged ones, are cleared away. */
export function recentlyMaskedFiles(limit: number): string[] {
  const notes = (attempt(() => stateFilesIn(FOLDER)) ?? [])
    .map((file) => ({ file, time: attempt(() => statSync(file).mtimeMs) ?? 0 }))
    .sort((a, b) => b.time - a.time);
  return notes.flatMap(({ file }, rank) => {
    const path = rank < limit ? attempt(() => readState<{ path: unknown }>(file)?.path) : undefined;
    if (typeof path === "string") return path;
    attempt(() => rmSync(file));
    return [];
  });
}
