import { attempt } from "../../util/errors.js";
import { valueAt } from "../client.js";
import { readClientFile } from "../client-file.js";
import { findFiles } from "../locations.js";
import { folderOnPath } from "../programs.js";
import { HOOK_SITES, type HookSite } from "./table.js";

/** The clients on this machine that have hooks. */
export function findHookSites(): HookSite[] {
  return HOOK_SITES.filter((site) => hasSettings(site) || (site.program && folderOnPath(site.program))).map((site) =>
    limitsServers(site) ? { ...site, callsEntry: false } : site,
  );
}

/** False for a client that has never been started or set up. */
export function hasSettings({ signs }: HookSite): boolean {
  return findFiles(signs).length > 0;
}

function limitsServers({ serverLists = [] }: HookSite): boolean {
  return serverLists.some(({ files, key }) =>
    findFiles(files).some((file) => attempt(() => valueAt(readClientFile(file).root, [key])) !== undefined),
  );
}
