import { lstatSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { LayerName } from "../../config/schema.js";
import { readConfigText } from "../../config/text.js";
import { attempt, errorCode } from "../../util/errors.js";

/** A policy that is saved with YAML's other ending must not go unnoticed. */
const withBothEndings = (stem: string): string[] => [`${stem}.yaml`, `${stem}.yml`];

export const PROJECT_FILES = withBothEndings(".agent-guard");

const MAX_PROJECT_BYTES = 256 * 1024;

/** Fixed, since a variable such as `%ProgramData%` is the user's to set. Only an administrator can write there. */
const ORGANISATION_STEMS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Library/Application Support/agent-guard/policy",
  win32: "C:\\Program Files\\agent-guard\\policy",
};
export const ORGANISATION_FILES = withBothEndings(ORGANISATION_STEMS[process.platform] ?? "/etc/agent-guard/policy");

export interface LayerFile {
  readonly layer: Exclude<LayerName, "user">;
  readonly path: string;
  /** Set if its absence is a mistake. */
  readonly isNamed?: boolean;
  /** Stands in for the file once it has gone. */
  readonly lastText?: string;
}

/** The files that apply in a folder besides the user's config. `AGENT_GUARD_FLOOR` can add one, and remove none. */
export function findLayerFiles(folder: string): LayerFile[] {
  const [named, project] = [process.env.AGENT_GUARD_FLOOR, findProjectFile(folder)];
  const files = ORGANISATION_FILES.filter(mayExist).map((path): LayerFile => ({ layer: "organisation", path }));
  if (named) files.push({ layer: "organisation", path: resolve(named), isNamed: true });
  if (project) files.push({ layer: "project", path: project });
  return files;
}

/** The nearest at or above a folder. */
export function findProjectFile(start: string): string | undefined {
  for (let folder = attempt(() => realpathSync.native(start)) ?? resolve(start); ; folder = dirname(folder)) {
    const files = PROJECT_FILES.map((name) => join(folder, name));
    const file = files.find((one) => attempt(() => lstatSync(one, { throwIfNoEntry: false })));
    if (file || folder === dirname(folder)) return file;
  }
}

/** Without `lastText`, a file that has gone is empty, and is held back as any edit that takes rules out. */
export function readLayerFile({ layer, path, isNamed, lastText = "" }: LayerFile): string {
  if (!mayExist(path)) {
    if (isNamed) throw new Error(`${path}: does not exist, though AGENT_GUARD_FLOOR names it.`);
    return lastText;
  }
  // A repository's link could lead to any file of the user's, or to a device that never ends.
  const stats = layer === "project" ? lstatSync(path) : undefined;
  if (stats && !stats.isFile()) throw new Error(`${path}: must be an ordinary file, not a link or a folder.`);
  if (stats && stats.size > MAX_PROJECT_BYTES) throw new Error(`${path}: is larger than ${MAX_PROJECT_BYTES} bytes.`);
  return readConfigText(path);
}

/** True also if its folder is closed to this user: a floor that cannot be read is not one that is absent. */
export function mayExist(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch (error) {
    return errorCode(error) !== "ENOTDIR";
  }
}
