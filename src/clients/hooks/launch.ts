import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import type { FilePlan } from "../file-plan.js";
import { unusedConfigPath } from "../guard-config.js";
import { configArgument } from "../guard-entry.js";
import { guardProgram } from "../programs.js";
import type { InitRecord } from "../record.js";
import { recordedLaunch } from "../record.js";
import { isUserSection } from "../sections.js";
import type { HookLaunch } from "./hook-file.js";
import type { HookSite } from "./table.js";

/** Hooks hold in every project, so they follow the config of the guard that the client runs in every project. */
export function chooseLaunch(site: HookSite, plans: readonly FilePlan[], records: readonly InitRecord[]): HookLaunch {
  const client = site.clientId;
  const earlier = recordedLaunch(site.id, records);
  const program = guardProgram();
  // Another terminal may have another Node, which is no reason to change a hook that works.
  const node = earlier?.script === program.script && existsSync(earlier.node) ? earlier.node : program.node;
  const sections = plans
    .flatMap((plan) => plan.sections)
    .filter(({ section }) => section.client.id === client && isUserSection(section));

  const own = sections.find(({ own }) => own)?.own;
  if (own) return { ...program, node, config: own.config, server: site.callsEntry ? own.entryName : undefined };
  const moves = records.flatMap((record) => record.moves);
  const known = [
    ...sections.flatMap(({ section, guards }) => guards.map((name) => configArgument(section.servers[name]))),
    earlier?.config,
    moves.find((move) => move.client === client && !move.project)?.config,
  ];
  const config = known.find((path) => path !== undefined && isAbsolute(path) && existsSync(path));
  return { ...program, node, config: config ?? unusedConfigPath(client, moves) };
}
