import { basename } from "node:path";
import { isObject, type JsonObject } from "../util/json-value.js";
import { type Client, type KeyPath, matchPaths, valueAt } from "./client.js";
import type { ClientFile } from "./client-file.js";
import type { HookSite } from "./hooks/table.js";
import type { Location } from "./locations.js";
import { CLIENTS, UNKNOWN_CLIENT } from "./table.js";

/** One collection of servers in a client's file. It gets one guard entry and one guard config. */
export interface Section extends Pick<Location, "isNamed" | "sharing"> {
  client: Client;
  file: ClientFile;
  path: KeyPath;
  servers: JsonObject;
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
  const { isNamed, sharing } = location;
  const [ownKey] = site?.callsEntry && !isProjectFile ? client.serverKeys : [];
  return client.serverKeys.flatMap((pattern) =>
    (pattern === ownKey ? [pattern] : matchPaths(file.root, pattern)).flatMap((path) => {
      const listed = valueAt(file.root, path);
      const servers = listed === undefined ? {} : listed;
      const project = path[pattern.indexOf("*")] ?? location.project;
      return isObject(servers)
        ? [{ client, file, path, servers, project, isProjectFile, isInPlace, site, isNamed, sharing }]
        : [];
    }),
  );
}

/** Whether the client runs these servers in every project. */
export function isUserSection({ isInPlace, project }: Section): boolean {
  return isInPlace && project === undefined;
}

function recogniseClient(file: ClientFile): Client {
  const fits = CLIENTS.filter(({ serverKeys }) =>
    serverKeys.some((pattern) => matchPaths(file.root, pattern).some((path) => isObject(valueAt(file.root, path)))),
  );
  if (fits.length === 1 && fits[0]) return fits[0];
  // Names such as claude_desktop_config.json belong to one client; mcp.json and settings.json do not.
  const hasOwnName = ({ userFiles }: Client): boolean =>
    userFiles.some((pattern) => basename(pattern).includes("_") && file.path.endsWith(basename(pattern)));
  return fits.find(hasOwnName) ?? fits.find(({ signature }) => signature?.test(file.text)) ?? UNKNOWN_CLIENT;
}
