import { basename } from "node:path";
import type { JsonObject } from "../util/json-value.js";
import { ENTRY_NAME } from "../util/tool-name.js";
import { GuardConfig, unusedConfigPath } from "./guard-config.js";
import { findEntryName } from "./guard-entry.js";
import { freeName, legalName } from "./names.js";
import { isUndone, type Move } from "./record.js";
import type { Section } from "./sections.js";
import { SHARED_ENTRY_NAME, sharedConfigPath } from "./sharing.js";

/** The guard that a section's servers go behind. */
export interface TargetGuard {
  entryName: string;
  /** The entry that an earlier `init` wrote, if it is still there. */
  entry?: JsonObject;
  /** The servers behind `entry`. */
  servers: Move["servers"];
  config: GuardConfig;
  earlier: Move | undefined;
}

export function existingTarget({ file, servers, sharing }: Section, moves: readonly Move[]): TargetGuard | undefined {
  for (const earlier of moves) {
    const entryName = findEntryName(file, earlier);
    if (entryName === undefined) continue;
    if (sharing && !earlier.isShared) throw new Error("its entry is a private one; run init --undo --from it first");
    const config = new GuardConfig(earlier.config, earlier.isShared);
    if (config.before === undefined && earlier.servers.length > 0)
      throw new Error(`its guard config ${config.path} is gone; run init --undo first`);
    return { entryName, entry: servers[entryName] as JsonObject, servers: earlier.servers, config, earlier };
  }
  return undefined;
}

/** After `--undo` or a `git checkout`, the servers move afresh into the `earlier` config. */
export function newTarget(section: Section, earlier: Move | undefined, all: readonly Move[]): TargetGuard {
  const isShared = section.sharing !== undefined;
  const reused = Boolean(earlier?.isShared) === isShared ? earlier?.config : undefined;
  const config = new GuardConfig(reused ?? newConfigPath(section, all), isShared);
  config.clearServers();
  const others = all.filter((move) => move !== earlier && !isUndone(move));
  return { entryName: newEntryName(section, others), servers: [], config, earlier };
}

/**
 * A client merges its files by name, so a project's `agent-guard` would hide the user's, and every server behind it.
 */
function newEntryName({ client, project, servers, isInPlace, sharing }: Section, others: readonly Move[]): string {
  const isSeenWith = (move: Move): boolean =>
    (isInPlace || project !== undefined) &&
    move.client === client.id &&
    (!move.project || !project || move.project === project);
  const taken = [...Object.keys(servers), ...others.filter(isSeenWith).map((move) => move.entryName)];
  if (sharing) return freeName(SHARED_ENTRY_NAME, (name) => taken.includes(name), SHARED_ENTRY_NAME);
  // Never longer than the default name: the guard's limit on tool names leaves room for exactly that length.
  return freeName(ENTRY_NAME, (name) => taken.includes(name), "guard-");
}

function newConfigPath({ client, project, sharing }: Section, others: readonly Move[]): string {
  if (sharing && project) return sharedConfigPath(client, project);
  return unusedConfigPath(project ? `${client.id}-${legalName(basename(project))}` : client.id, others);
}
