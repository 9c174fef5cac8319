import { attempt } from "../../util/errors.js";
import { valueAt } from "../client.js";
import { findFiles } from "../locations.js";
import { folderOnPath } from "../programs.js";
import { readRecords } from "../record.js";
import { readSettings } from "../rules/read.js";
import { projectsOf } from "../rules/survey.js";
import { CLIENT_RULES } from "../rules/table.js";
import { HOOK_SITES, type HookSite } from "./table.js";

/** The clients on this machine that have hooks. Hooks that were once made standalone stay so. */
export function findHookSites(wantsStandalone = false): HookSite[] {
  const standalone = readRecords().flatMap(({ hooks }) => (hooks?.isStandalone ? hooks.client : []));
  return HOOK_SITES.filter((site) => hasSettings(site) || (site.program && folderOnPath(site.program))).map((site) => {
    if (site.callsEntry && (wantsStandalone || standalone.includes(site.id))) {
      return { ...site, callsEntry: false, isStandalone: true };
    }
    return limitsServers(site) ? { ...site, callsEntry: false } : site;
  });
}

/** False for a client that has never been started or set up. */
export function hasSettings({ signs }: HookSite): boolean {
  return findFiles(signs).length > 0;
}

function limitsServers({ id, serverLists = [] }: HookSite): boolean {
  return serverLists.some(({ files, key }) =>
    projectsOf(CLIENT_RULES[id])
      .flatMap((project) => findFiles(files, project))
      .some((file) => attempt(() => valueAt(readSettings(file).root, [key])) !== undefined),
  );
}
