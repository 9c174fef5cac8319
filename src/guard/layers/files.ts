import { lstatSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { LayerName } from "../../config/schema.js";
import { readConfigText } from "../../config/text.js";
import { attempt, errorCode } from "../../util/errors.js";

export const PROJECT_FILE = ".agent-guard.yaml";

const MAX_PROJECT_BYTES = 256 * 1024;

/** Fixed, since a variable such as `%ProgramData%` is the user's to set. Only an administrator can write there. */
const ORGANISATION_FILES: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Library/Application Support/agent-guard/policy.yaml",
  win32: "C:\\Program Files\\agent-guard\\policy.yaml",
};
export const ORGANISATION_FILE = ORGANISATION_FILES[process.platform] ?? "/etc/agent-guard/policy.yaml";

export interface LayerFile {
  readonly layer: Exclude<LayerName, "user">;
  readonly path: string;
  /** Set if its absence is a mistake. */
  readonly isNamed?: boolean;
}

/** The files that apply in a folder besides the user's config. `AGENT_GUARD_FLOOR` can add one, and remove none. */
export function findLayerFiles(folder: string): LayerFile[] {
  const [named, project] = [process.env.AGENT_GUARD_FLOOR, findProjectFile(folder)];
  const files: LayerFile[] = [];
  if (mayExist(ORGANISATION_FILE)) files.push({ layer: "organisation", path: ORGANISATION_FILE });
  if (named) files.push({ layer: "organisation", path: resolve(named), isNamed: true });
  if (project) files.push({ layer: "project", path: project });
  return files;
}

/** The nearest at or above a folder. */
export function findProjectFile(start: string): string | undefined {
  for (let folder = attempt(() => realpathSync.native(start)) ?? resolve(start); ; folder = dirname(folder)) {
    const file = join(folder, PROJECT_FILE);
    if (attempt(() => lstatSync(file, { throwIfNoEntry: false }))) return file;
    if (folder === dirname(folder)) return undefined;
  }
}

/** A file that has gone is an empty one, so that it is held back as any other edit that takes rules out. */
export function readLayerFile({ layer, path, isNamed }: LayerFile): string {
  if (!mayExist(path)) {
    if (isNamed) throw new Error(`${path}: does not exist, though AGENT_GUARD_FLOOR names it.`);
    return "";
  }
  // A repository's link could lead to any file of the user's, or to a device that never ends.
  const stats = layer === "project" ? lstatSync(path) : undefined;
  if (stats && !stats.isFile()) throw new Error(`${path}: must be an ordinary file, not a link or a folder.`);
  if (stats && stats.size > MAX_PROJECT_BYTES) throw new Error(`${path}: is larger than ${MAX_PROJECT_BYTES} bytes.`);
  return readConfigText(path);
}

/** True also if its folder is closed to this user: a floor that cannot be read is not one that is absent. */
function mayExist(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch (error) {
    return errorCode(error) !== "ENOTDIR";
  }
}
