import { attempt } from "../../util/errors.js";
import { valueAt } from "../client.js";
import type { FilePlan } from "../file-plan.js";
import { findFiles } from "../locations.js";
import { folderOnPath } from "../programs.js";
import { readRecords } from "../record.js";
import { findSettings, readSettings } from "../rules/read.js";
import { projectsOf } from "../rules/survey.js";
import { CLIENT_RULES } from "../rules/table.js";
import { switchFaults } from "./faults.js";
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

/** The ids of the clients whose hooks will run once `plans` are carried out. */
export function hookedClients(plans: readonly FilePlan[]): string[] {
  const installed = [...readRecords().map(({ hooks }) => hooks?.client), ...plans.map(({ hooks }) => hooks?.site.id)];
  return HOOK_SITES.filter((site) => installed.includes(site.id) && switchFaults(site).length === 0).map(
    ({ clientId }) => clientId,
  );
}

/** False for a client that has never been started or set up. */
export function hasSettings({ signs }: HookSite): boolean {
  return findFiles(signs).length > 0;
}

function limitsServers({ id, serverLists = [] }: HookSite): boolean {
  return serverLists.some(({ files, key }) =>
    [undefined, ...projectsOf(CLIENT_RULES[id])]
      .flatMap((project) => findSettings(files, project))
      .some((file) => attempt(() => valueAt(readSettings(file).root, [key])) !== undefined),
  );
}
