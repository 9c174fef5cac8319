import { loadConfig } from "../../config/load.js";
import { attempt } from "../../util/errors.js";
import type { FilePlan } from "../file-plan.js";
import { findLocations } from "../locations.js";
import { readRecords, recordedLaunch } from "../record.js";
import { planSetup } from "../setup-plan.js";
import { CLIENTS } from "../table.js";
import { findFaults } from "./faults.js";
import { findHookSites, hasSettings } from "./find.js";
import type { HookRecipe } from "./hook-file.js";
import type { HookSite } from "./table.js";

/** How far one client on this machine is guarded. */
export interface ClientStatus {
  name: string;
  /** Unset for a client that has no hooks. */
  site?: HookSite;
  /** `absent` hooks were never installed, which may be the user's choice. */
  hooks: "absent" | "faulty" | "on";
  /** Each says what is wrong and how to mend it. */
  faults: string[];
  config?: string | undefined;
  /** The servers behind an entry that `init` wrote, and those that the client runs itself. */
  proxied: string[];
  direct: string[];
  /** Each says what is wrong with one of its entries that run the guard. */
  entryFaults: string[];
}

/** Plans an `init` without making it: anything that it would change is a fault. */
export function examineClients(recipe: HookRecipe): ClientStatus[] {
  const sites = findHookSites().filter(hasSettings);
  const locations = findLocations(process.cwd());
  const unreadable = new Map<string, string>();
  const plans = planSetup({ locations, sites, recipe }, (path, client, step) => {
    try {
      return [step()];
    } catch (error) {
      if (client !== undefined) unreadable.set(client, `${path} cannot be checked: ${(error as Error).message}`);
      return [];
    }
  });
  const statuses = sites.map((site): ClientStatus => {
    const hooks = hooksOf(site, plans, [unreadable.get(site.clientId) ?? []].flat());
    return { name: site.name, site, ...hooks, ...serversOf(site.clientId, plans) };
  });
  for (const { id, name } of CLIENTS.filter(({ id }) => !sites.some(({ clientId }) => clientId === id))) {
    const servers = serversOf(id, plans);
    if (Object.values(servers).flat().length > 0) statuses.push({ name, hooks: "absent", faults: [], ...servers });
  }
  return statuses;
}

function serversOf(
  client: string,
  plans: readonly FilePlan[],
): Pick<ClientStatus, "proxied" | "direct" | "entryFaults"> {
  const sections = plans.flatMap((plan) => plan.sections).filter(({ section }) => section.client.id === client);
  const configs = sections.flatMap(({ own, guards }) => (own && guards.includes(own.entryName) ? own.config : []));
  return {
    entryFaults: sections.flatMap(({ section, faults, edit }) =>
      faults.map(({ entryName, kind, text }) => {
        const mend = kind === "broken" && edit?.move.entryName === entryName ? ". Run: agent-guard init" : "";
        return `"${entryName}" in ${section.file.path} ${text}${mend}`;
      }),
    ),
    proxied: configs.flatMap((config) => attempt(() => loadConfig(config).servers.map(({ name }) => name)) ?? []),
    direct: sections.flatMap(({ moving, staying }) => [...moving, ...staying].map(({ name }) => name)),
  };
}

function hooksOf(
  site: HookSite,
  plans: readonly FilePlan[],
  unreadable: string[],
): Pick<ClientStatus, "hooks" | "faults" | "config"> {
  const own = plans.filter(({ hooks }) => hooks?.site === site);
  const launch = recordedLaunch(site.id, readRecords());
  if (!launch && own.every(({ hooks }) => hooks?.state === "missing")) {
    return { hooks: "absent", faults: unreadable };
  }
  const faults = [...unreadable, ...findFaults(site, plans, launch?.config)];
  return { hooks: faults.length > 0 ? "faulty" : "on", faults, config: launch?.config };
}
