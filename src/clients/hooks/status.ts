import { existsSync } from "node:fs";
import { loadConfig } from "../../config/load.js";
import { attempt } from "../../util/errors.js";
import { readClientFile } from "../client-file.js";
import { findFiles, findLocations } from "../locations.js";
import type { FilePlan } from "../plan.js";
import { readRecords } from "../record.js";
import { planSetup } from "../setup-plan.js";
import { CLIENTS } from "../table.js";
import { findHookSites, hasSettings } from "./find.js";
import type { HookRecipe } from "./hook-file.js";
import { switchesOff } from "./switches.js";
import type { HookSite } from "./table.js";

/** How far one client on this machine is guarded. */
export interface ClientStatus {
  name: string;
  /** Unset for a client that has no hooks. */
  site: HookSite | undefined;
  /** `absent` hooks were never installed, which may be the user's choice. */
  hooks: "absent" | "faulty" | "on";
  /** Each says what is wrong and how to mend it. */
  faults: string[];
  config: string | undefined;
  /** The servers behind an entry that `init` wrote, and those that the client runs itself. */
  proxied: string[];
  direct: string[];
}

const MEND = "Run: agent-guard init";

/** Whatever `init` would change is what is wrong. */
export function examineClients(recipe: HookRecipe): ClientStatus[] {
  const sites = findHookSites().filter(hasSettings);
  const locations = findLocations(process.cwd());
  const unreadable = new Map<string, string>();
  const plans = planSetup({ locations, sites, recipe }, (path, step, client) => {
    try {
      return [step()];
    } catch (error) {
      unreadable.set(client, `${path} cannot be checked: ${(error as Error).message}`);
      return [];
    }
  });
  const faultOf = (id: string): string[] => [unreadable.get(id) ?? []].flat();
  const withHooks = sites.map((site): ClientStatus => {
    const client = site.serversId ?? site.id;
    return { name: site.name, site, ...serversOf(client, plans), ...hooksOf(site, plans, faultOf(client)) };
  });
  const others = CLIENTS.filter(({ id }) => !sites.some((site) => (site.serversId ?? site.id) === id))
    .map(
      ({ id, name }): ClientStatus => ({
        name,
        site: undefined,
        hooks: "absent",
        faults: [],
        config: undefined,
        ...serversOf(id, plans),
      }),
    )
    .filter(({ proxied, direct }) => proxied.length + direct.length > 0);
  return [...withHooks, ...others];
}

function serversOf(client: string, plans: readonly FilePlan[]): Pick<ClientStatus, "proxied" | "direct"> {
  const sections = plans.flatMap((plan) => plan.sections).filter(({ section }) => section.client.id === client);
  const configs = sections.flatMap(({ own, guards }) => (own && guards.includes(own.entryName) ? own.config : []));
  return {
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
  const launch = readRecords().find(({ hooks }) => hooks?.client === site.id)?.hooks?.launch;
  if (!launch && own.every(({ hooks }) => hooks?.state === "missing")) {
    return { hooks: "absent", faults: unreadable, config: undefined };
  }
  const faults = [
    ...unreadable,
    ...own.flatMap((plan) => fileFaults(site, plan)),
    ...entryFaults(site, plans),
    ...switchFaults(site),
    ...(launch ? configFaults(launch.config) : []),
  ];
  return { hooks: faults.length > 0 ? "faulty" : "on", faults, config: launch?.config };
}

function fileFaults({ trust }: HookSite, { file, hooks }: FilePlan): string[] {
  if (hooks?.state === "missing") return [`Missing from ${file.path}. ${MEND}`];
  if (hooks?.state === "stale")
    return [`Stale in ${file.path}: edited, or written by another copy of the guard. ${MEND}`];
  return trust && !trust.isGiven(file) ? [`Untrusted. ${trust.advice}`] : [];
}

function entryFaults(site: HookSite, plans: readonly FilePlan[]): string[] {
  const entryName = plans.find(({ hooks }) => hooks?.site === site)?.hooks?.record.launch.server;
  return plans
    .flatMap((plan) => plan.sections)
    .filter(
      ({ section, edit, moving }) =>
        section.site === site && edit?.move.entryName === entryName && edit && moving.length === 0,
    )
    .map(
      ({ section }) =>
        `The entry "${entryName}" in ${section.file.path}, which answers them, is missing or stale. ${MEND}`,
    );
}

function switchFaults({ id, serversId = id, layers, switches }: HookSite): string[] {
  const { userFiles = [], projectFiles = [] } = CLIENTS.find((client) => client.id === serversId) ?? {};
  return [...new Set(findFiles([...layers, ...userFiles, ...projectFiles], process.cwd()))].flatMap((file) =>
    switchesOff(
      attempt(() => readClientFile(file).root),
      switches,
    ).map((name) => `Switched off by "${name}" in ${file}.`),
  );
}

function configFaults(config: string): string[] {
  if (!existsSync(config)) return [`Their config ${config} is gone, so every call is refused. ${MEND}`];
  try {
    loadConfig(config);
    return [];
  } catch (error) {
    return [`Their config does not load, so every call is refused: ${(error as Error).message}`];
  }
}
