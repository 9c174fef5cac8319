import { existsSync } from "node:fs";
import { loadConfig } from "../../config/load.js";
import { attempt } from "../../util/errors.js";
import { readClientFile } from "../client-file.js";
import type { FilePlan } from "../file-plan.js";
import { findFiles } from "../locations.js";
import { CLIENTS } from "../table.js";
import { switchesOff } from "./switches.js";
import type { HookSite } from "./table.js";

const MEND = "Run: agent-guard init";

/** Why a client would not run the hooks that were installed. `plans` holds what `init` would do now. */
export function findFaults(site: HookSite, plans: readonly FilePlan[], config: string | undefined): string[] {
  return [
    ...plans.filter(({ hooks }) => hooks?.site === site).flatMap((plan) => fileFaults(site, plan)),
    ...entryFaults(site, plans),
    ...switchFaults(site),
    ...(config === undefined ? [] : configFaults(config)),
  ];
}

function fileFaults({ trust }: HookSite, { file, hooks }: FilePlan): string[] {
  if (hooks?.state === "missing") return [`Missing from ${file.path}. ${MEND}`];
  if (hooks?.state === "stale")
    return [`Stale in ${file.path}: edited, or written by another copy of the guard. ${MEND}`];
  return trust && !trust.isGiven(file) ? [`Untrusted. ${trust.advice}`] : [];
}

function entryFaults(site: HookSite, plans: readonly FilePlan[]): string[] {
  const server = plans.find(({ hooks }) => hooks?.site === site)?.hooks?.record.launch.server;
  return plans
    .flatMap((plan) => plan.sections)
    .filter(({ section, own }) => section.site === site && own !== undefined && own.entryName === server)
    .filter(({ guards, edit, moving }) => edit && (moving.length === 0 || !guards.includes(edit.move.entryName)))
    .map(({ section }) => `The entry in ${section.file.path}, which answers them, is missing or stale. ${MEND}`);
}

export function switchFaults({ clientId, settingsFiles, switches }: HookSite): string[] {
  const { userFiles = [], projectFiles = [] } = CLIENTS.find((client) => client.id === clientId) ?? {};
  return [...new Set(findFiles([...settingsFiles, ...userFiles, ...projectFiles], process.cwd()))].flatMap((file) =>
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
