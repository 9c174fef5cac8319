import { basename } from "node:path";
import { type Client, type Fields, isFields, type KeyPath, matchPaths, valueAt } from "./client.js";
import { type ClientFile, readClientFile } from "./client-file.js";
import type { HookSite } from "./hooks/table.js";
import { findFiles, isSameFile, type Location } from "./locations.js";
import { CLIENTS, UNKNOWN_CLIENT } from "./table.js";

/** One collection of servers in a client's file. It gets one guard entry and one guard config. */
export interface Section {
  client: Client;
  file: ClientFile;
  path: KeyPath;
  servers: Fields;
  /** The folder of the one project that sees these servers. */
  project: string | undefined;
  /** Whether the file lies in that project, where it may be shared. */
  isProjectFile: boolean;
  /** Whether the client reads other files along with this one. A copy kept elsewhere stands alone. */
  isInPlace: boolean;
  /** Set if the client is getting hooks. */
  site: HookSite | undefined;
}

export function findSections(file: ClientFile, location: Location, site?: HookSite): Section[] {
  const client = location.client ?? recogniseClient(file);
  const isProjectFile = location.project !== undefined;
  const isInPlace = location.client !== undefined;
  const [ownKey] = site?.callsEntry && !isProjectFile ? client.serverKeys : [];
  return client.serverKeys.flatMap((pattern) =>
    (pattern === ownKey ? [pattern] : matchPaths(file.root, pattern)).flatMap((path) => {
      const listed = valueAt(file.root, path);
      const servers = listed === undefined ? {} : listed;
      const project = path[pattern.indexOf("*")] ?? location.project;
      return isFields(servers) ? [{ client, file, path, servers, project, isProjectFile, isInPlace, site }] : [];
    }),
  );
}

/** Whether the client runs these servers in every project. */
export function isUserSection({ isInPlace, project }: Section): boolean {
  return isInPlace && project === undefined;
}

/** Gives a function that names the setting, if there is one, which restricts a server from outside its entry. */
export function readNameRules({ client, file, project }: Section): (server: string) => string | undefined {
  const settings = (client.nameRules ?? []).flatMap(({ files, keys, restricts }) => {
    const others = findFiles(files, project ?? process.cwd())
      .filter((path) => !isSameFile(path, file.path))
      .map(readSettings);
    const patterns = keys.map((key) => key.map((part) => (part === "{project}" ? projectKey(project) : part)));
    return [file, ...others].flatMap(({ path, root }) =>
      patterns
        .flatMap((pattern) => matchPaths(root, pattern))
        .map((key) => ({ where: `${key.join(".") || "a setting"} in ${path}`, value: valueAt(root, key), restricts })),
    );
  });
  return (server) => settings.find(({ value, restricts }) => restricts(value, server))?.where;
}

function recogniseClient(file: ClientFile): Client {
  const fits = CLIENTS.filter(({ serverKeys }) =>
    serverKeys.some((pattern) => matchPaths(file.root, pattern).some((path) => isFields(valueAt(file.root, path)))),
  );
  if (fits.length === 1 && fits[0]) return fits[0];
  // Names such as claude_desktop_config.json belong to one client; mcp.json and settings.json do not.
  const hasOwnName = ({ userFiles }: Client): boolean =>
    userFiles.some((pattern) => basename(pattern).includes("_") && file.path.endsWith(basename(pattern)));
  return fits.find(hasOwnName) ?? fits.find(({ signature }) => signature?.test(file.text)) ?? UNKNOWN_CLIENT;
}

function readSettings(path: string): ClientFile {
  try {
    return readClientFile(path);
  } catch (error) {
    throw new Error(`${path} may restrict its servers, but ${(error as Error).message}`);
  }
}

/** Claude Code writes a project's folder with forward slashes on every system. */
function projectKey(project: string | undefined): string {
  return project?.replaceAll("\\", "/") ?? "*";
}
