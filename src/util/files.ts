import { mkdirSync, statSync, unlinkSync } from "node:fs";
import { attempt } from "./errors.js";

/** Follows links. False if the path cannot be looked at. */
export function isFile(path: string): boolean {
  return attempt(() => statSync(path, { throwIfNoEntry: false }))?.isFile() === true;
}

export function isFolder(path: string): boolean {
  return attempt(() => statSync(path, { throwIfNoEntry: false }))?.isDirectory() === true;
}

/** Makes the folder and any that are missing above it, for their owner alone. */
export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
}

/** Removes a file if it can. Of several processes that try at once, just one gets true. */
export function tryRemove(path: string): boolean {
  try {
    unlinkSync(path);
    return true;
  } catch {
    return false;
  }
}
