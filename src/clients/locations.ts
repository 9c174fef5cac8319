import { existsSync, readdirSync, realpathSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { expandTilde } from "../config/paths.js";
import { expandVariables } from "../config/variables.js";
import { attempt } from "../util/errors.js";
import type { Client } from "./client.js";
import type { SecretTest } from "./sharing.js";
import { CLIENTS } from "./table.js";

export interface Location {
  path: string;
  /** Unknown for a file in a place that no client reads. */
  client?: Client;
  /** The folder of the project that the file belongs to. */
  project?: string;
  /** True if the user named the file, and so wants its servers moved. */
  isNamed?: boolean;
  /** Set if the user wants an entry and a config that are fit to commit. */
  sharing?: { holdsSecret: SecretTest };
}

/** Every client's own files, then the files of the project in `folder`. */
export function findLocations(folder: string): Location[] {
  const found: Location[] = [
    ...CLIENTS.flatMap((client) => findFiles(client.userFiles).map((path) => ({ path, client }))),
    ...CLIENTS.flatMap((client) =>
      findFiles(client.projectFiles, folder).map((path) => ({ path, client, project: folder })),
    ),
  ];
  return found.filter(({ path }, index) => found.findIndex((other) => isSameFile(other.path, path)) === index);
}

/** Says whose file this is, as far as its place or its name can. */
export function locationOf(file: string): Location {
  const path = resolve(file);
  const owner = CLIENTS.find((client) => findFiles(client.userFiles).some((other) => isSameFile(other, path)));
  if (owner) return { path, client: owner };
  for (const client of CLIENTS) {
    for (const pattern of client.projectFiles) {
      const project = resolve(path, ...pattern.split("/").map(() => ".."));
      if (findFiles([pattern], project).includes(path)) return { path, client, project };
    }
  }
  return { path };
}

/** The existing files that match. A relative pattern needs a `project`, and one with an unset variable is skipped. */
export function findFiles(patterns: readonly string[], project?: string): string[] {
  return patterns.flatMap((pattern) => {
    const [first, rest] = splitPattern(pattern);
    return isAbsolutePattern(pattern) ? descend(expandFolder(first), rest) : descend(project, [first, ...rest]);
  });
}

export function isAbsolutePattern(pattern: string): boolean {
  return /^(?:[~$/]|[A-Za-z]:)/.test(pattern);
}

/** A pattern with its variables filled in. Undefined for a relative one, and for one with an unset variable. */
export function expandPattern(pattern: string): string | undefined {
  const [first, rest] = splitPattern(pattern);
  const folder = expandFolder(first);
  return folder && join(folder, ...rest);
}

export function isSameFile(a: string, b: string): boolean {
  return existsSync(a) && existsSync(b) && realpathSync(a) === realpathSync(b);
}

function splitPattern(pattern: string): [first: string, rest: string[]] {
  const [first, ...rest] = pattern.split(/\/(?![^{]*\})/);
  return [first || "/", rest];
}

function expandFolder(template: string): string | undefined {
  const folder = attempt(() =>
    expandTilde(expandVariables(template.replace("${APP_DATA}", appDataFolder), process.env)),
  );
  return folder !== undefined && isAbsolute(folder) ? folder : undefined;
}

function appDataFolder(): string {
  if (process.platform === "darwin") return "~/Library/Application Support";
  if (process.platform === "win32") return process.env.APPDATA || "~/AppData/Roaming";
  return process.env.XDG_CONFIG_HOME || "~/.config";
}

function descend(path: string | undefined, [segment, ...rest]: string[]): string[] {
  if (path === undefined || !existsSync(path)) return [];
  if (segment === undefined) return [path];
  if (segment === "**") {
    const below = attempt(() => readdirSync(path, { recursive: true, encoding: "utf8" })) ?? [];
    return ["", ...below].flatMap((name) => descend(join(path, name), rest));
  }
  const [start = "", end] = segment.split("*");
  const names =
    end === undefined ? [start] : namesIn(path).filter((name) => name.startsWith(start) && name.endsWith(end));
  return names.flatMap((name) => descend(join(path, name), rest));
}

/** A folder that cannot be listed is not one of this user's clients'. */
function namesIn(folder: string): string[] {
  return attempt(() => readdirSync(folder)) ?? [];
}
