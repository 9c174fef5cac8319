import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { fullToolName } from "../util/tool-name.js";
import type { Fields } from "./client.js";
import { unusedConfigPath } from "./config-paths.js";
import type { Change } from "./formats/format.js";
import { configTemplate, GuardConfig } from "./guard-config.js";
import {
  ENTRY_NAME,
  findEntryName,
  guardArguments,
  newGuardEntry,
  repairGuardEntry,
  withVariables,
} from "./guard-entry.js";
import { freeName, legalName } from "./names.js";
import { digest, isUndone, type Move } from "./record.js";
import { isUserSection, type Section } from "./sections.js";
import { withSettings } from "./settings.js";
import { looksLikeSink } from "./sinks.js";
import { passThroughVariables } from "./translate.js";
import { type MovingServer, type Triage, triageServers } from "./triage.js";

export interface SectionPlan extends Triage {
  section: Section;
  /** The names of the entries that run the guard already. */
  guards: string[];
  /** The entry that `init` looks after, if there is one or will be. */
  own: { entryName: string; config: string } | undefined;
  /** Absent when there is nothing to do. */
  edit?: SectionEdit;
}

export interface SectionEdit {
  change: Change;
  guard: Fields;
  config: { path: string; before: string | undefined; text: string };
  sinks: string[];
  move: Move;
  /** The record that `move` supersedes. */
  earlier: Move | undefined;
}

/** The guard that a section's servers go behind. */
interface TargetGuard {
  entryName: string;
  /** The entry that an earlier `init` wrote, if it is still there. */
  entry?: Fields;
  /** The servers behind `entry`. */
  servers: Move["servers"];
  config: GuardConfig;
  earlier: Move | undefined;
}

/** `own` holds the earlier moves in this section's file, and `all` those in every file, planned ones included. */
export function planSection(section: Section, own: readonly Move[], all: readonly Move[]): SectionPlan {
  const guards = Object.keys(section.servers).filter((name) => guardArguments(section.servers[name]));
  const here = own.filter((move) => isDeepStrictEqual(move.path, section.path));
  const target =
    existingTarget(section, here) ?? newTarget(section, guards.length > 0 ? here.find(isUndone) : here[0], all);
  const triage = triageServers(
    section,
    target.servers.length > 0 ? target.entry : undefined,
    namePicker(section, target),
  );
  const guard = guardEntry(section, target, triage.moving);
  const isWanted =
    target.entry !== undefined || triage.moving.length > 0 || (answersHooks(section) && guards.length === 0);
  const isIdle = !isWanted || (triage.moving.length === 0 && isDeepStrictEqual(guard, target.entry));
  return {
    section,
    guards,
    ...triage,
    own: isWanted ? { entryName: target.entryName, config: target.config.path } : undefined,
    edit: isIdle ? undefined : planEdit(section, target, triage.moving, guard),
  };
}

function answersHooks(section: Section): boolean {
  return section.site?.callsEntry === true && isUserSection(section);
}

function existingTarget({ file, servers }: Section, moves: readonly Move[]): TargetGuard | undefined {
  for (const earlier of moves) {
    const entryName = findEntryName(file, earlier);
    if (entryName === undefined) continue;
    const config = new GuardConfig(earlier.config);
    if (config.before === undefined && earlier.servers.length > 0)
      throw new Error(`its guard config ${config.path} is gone; run init --undo first`);
    return { entryName, entry: servers[entryName] as Fields, servers: earlier.servers, config, earlier };
  }
  return undefined;
}

/** After `--undo` or a `git checkout`, the servers move afresh into the `earlier` config. */
function newTarget(section: Section, earlier: Move | undefined, all: readonly Move[]): TargetGuard {
  const config = new GuardConfig(earlier?.config ?? newConfigPath(section, all));
  config.clearServers();
  const others = all.filter((move) => move !== earlier && !isUndone(move));
  return { entryName: newEntryName(section, others), servers: [], config, earlier };
}

function guardEntry({ client, servers, site }: Section, target: TargetGuard, moving: readonly MovingServer[]): Fields {
  const replaced = moving.map(({ name }): [string, unknown] => [name, servers[name]]);
  const base = target.entry
    ? repairGuardEntry(target.entry, client, site !== undefined)
    : newGuardEntry(client, target.entryName, target.config.path, replaced);
  if (moving.length === 0) return base;
  const named = moving.map(({ guardName, entry }) => ({ name: guardName, entry }));
  const forwarded = Object.fromEntries(moving.flatMap((server) => [...server.forwarded]));
  const passedThrough = moving.flatMap(({ entry }) => passThroughVariables(entry));
  return withVariables(
    withSettings(base, named, client, target.servers.length === 0),
    client,
    forwarded,
    passedThrough,
  );
}

function planEdit(section: Section, target: TargetGuard, moving: readonly MovingServer[], guard: Fields): SectionEdit {
  const { path, project, client } = section;
  const { config, entryName, earlier } = target;
  for (const { translated } of moving) config.setServer(translated);
  const outward = moving.filter(({ name, entry }) => looksLikeSink(name, entry));
  const sinks = config.addSinks(outward.map(({ guardName }) => fullToolName(guardName, "*")));
  const text = (target.entry && moving.length === 0 && config.before) || config.toText();
  const { before = configTemplate() } = config;
  const isUntouched = before === configTemplate() || digest(before) === earlier?.configUntouched;

  const names = moving.map(({ name }) => name);
  const servers = [
    ...target.servers.filter(({ name }) => !names.includes(name)),
    ...moving.map(({ name, guardName }) => ({ name, guardName, entry: section.servers[name] })),
  ];
  const configUntouched = isUntouched ? digest(text) : undefined;
  return {
    change: isDeepStrictEqual(guard, target.entry)
      ? { path, remove: names, add: {} }
      : { path, remove: [...names, entryName], add: { [entryName]: guard } },
    guard,
    config: { path: config.path, before: config.before, text },
    sinks,
    move: {
      client: client.id,
      project,
      path,
      entryName,
      config: config.path,
      configUntouched,
      servers,
      answersHooks: answersHooks(section) || (target.entry && earlier?.answersHooks),
    },
    earlier,
  };
}

/**
 * A client merges its files by name, so a project's `agent-guard` would hide the user's, and every server behind it.
 */
function newEntryName({ client, project, servers, isInPlace }: Section, others: readonly Move[]): string {
  const isSeenWith = (move: Move): boolean =>
    (isInPlace || project !== undefined) &&
    move.client === client.id &&
    (!move.project || !project || move.project === project);
  const taken = [...Object.keys(servers), ...others.filter(isSeenWith).map((move) => move.entryName)];
  // Never longer than the default name: the guard's limit on tool names leaves room for exactly that length.
  return freeName(ENTRY_NAME, (name) => taken.includes(name), "guard-");
}

function newConfigPath({ client, project }: Section, others: readonly Move[]): string {
  return unusedConfigPath(project ? `${client.id}-${legalName(basename(project))}` : client.id, others);
}

/** A server that was moved before keeps its name in the guard. Any other gets a legal name that no server has. */
function namePicker(section: Section, { config, servers }: TargetGuard): (name: string) => string {
  const given = new Set(servers.map(({ guardName }) => guardName));
  return (name) => {
    const old = servers.find((server) => server.name === name)?.guardName;
    const isTaken = (candidate: string): boolean =>
      config.has(candidate) ||
      given.has(candidate) ||
      (candidate !== name && Object.hasOwn(section.servers, candidate));
    const picked = old ?? freeName(legalName(name), isTaken);
    given.add(picked);
    return picked;
  };
}
