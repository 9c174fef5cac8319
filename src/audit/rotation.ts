import { randomUUID } from "node:crypto";
import { renameSync, rmdirSync } from "node:fs";
import { join } from "node:path";
import { errorCode } from "../util/errors.js";
import { makePrivateFolder } from "../util/files.js";
import { FILE_IN_USE, retryOn } from "../util/retry.js";
import { nameSegment } from "./archive.js";
import { withLogFile } from "./log-file.js";
import { archiveFolder, namesIn, pendingFolder, rotatedPath, unlessMissing } from "./paths.js";

const PREFIX = "rotation-";
/** The name of the current file while it is in transit. The rotated one has its name in the archive already. */
const CURRENT = "current";

/** `lost`: another writer came first, so look at the log again. `refused`: the system would not move a file. */
export type Attempt = "done" | "lost" | "refused";

/*
 * A rename that comes late would move the wrong file. So each file travels through a folder that is made for one
 * rotation. Any writer can call that rotation off by removing the folder: the system removes only an empty one, and
 * moves nothing into a removed one. What is in the folder already, any writer can move on, and only one will succeed.
 */

/** Makes the folder, and gives its name. */
export function prepareRotation(log: string): string {
  const id = `${PREFIX}${randomUUID()}`;
  makePrivateFolder(join(pendingFolder(log), id));
  return id;
}

/** Moves the rotated file to the archive, and the current one into the folder. `settleRotation` does the rest. */
export function rotate(log: string, id: string): Attempt {
  const folder = join(pendingFolder(log), id);
  try {
    const name = withLogFile(rotatedPath(log), (file) => nameSegment(log, file));
    if (name !== undefined) {
      renameSync(rotatedPath(log), join(folder, name));
      moveOn(log, folder, name);
    }
    renameSync(log, join(folder, CURRENT));
    return "done";
  } catch (error) {
    return errorCode(error) === "ENOENT" ? "lost" : "refused";
  }
}

/** After this, the rotation has either happened or never will. */
export function settleRotation(log: string, id: string): void {
  const folder = join(pendingFolder(log), id);
  retryOn(["ENOTEMPTY", ...FILE_IN_USE], () => {
    for (const name of namesIn(folder)) moveOn(log, folder, name);
    unlessMissing(() => rmdirSync(folder));
  });
}

export function settleRotations(log: string): void {
  for (const id of rotationsUnderWay(log)) settleRotation(log, id);
}

/** The files that rotations hold at this moment. */
export function filesInTransit(log: string): { readonly current: string[]; readonly older: string[] } {
  const folders = rotationsUnderWay(log).map((id) => join(pendingFolder(log), id));
  const paths = folders.flatMap((folder) => namesIn(folder).map((name) => join(folder, name)));
  return {
    current: paths.filter((path) => path.endsWith(CURRENT)),
    older: paths.filter((path) => !path.endsWith(CURRENT)),
  };
}

function rotationsUnderWay(log: string): string[] {
  return namesIn(pendingFolder(log)).filter((name) => name.startsWith(PREFIX));
}

function moveOn(log: string, folder: string, name: string): void {
  if (name !== CURRENT) makePrivateFolder(archiveFolder(log));
  const target = name === CURRENT ? rotatedPath(log) : join(archiveFolder(log), name);
  unlessMissing(() => renameSync(join(folder, name), target));
}
