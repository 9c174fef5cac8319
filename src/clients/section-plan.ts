import { isDeepStrictEqual } from "node:util";
import type { JsonObject } from "../util/json-value.js";
import { fullToolName } from "../util/tool-name.js";
import { type EntryFault, findEntryFaults } from "./entry-faults.js";
import { withSettings } from "./entry-settings.js";
import type { Change } from "./formats/format.js";
import { guardArguments, newGuardEntry, repairGuardEntry, withVariables } from "./guard-entry.js";
import { freeName, legalName } from "./names.js";
import { digest, isUndone, type Move } from "./record.js";
import { type RuleSurvey, surveyRules } from "./rules/survey.js";
import { isUserSection, type Section } from "./sections.js";
import { looksLikeSink } from "./sinks.js";
import { existingTarget, newTarget, type TargetGuard } from "./target.js";
import { passThroughVariables } from "./translate.js";
import { type MovingServer, type Triage, triageServers } from "./triage.js";

export interface SectionPlan extends Triage {
  section: Section;
  /** The names of the entries that run the guard already. */
  guards: string[];
  faults: EntryFault[];
  /** The entry that `init` looks after, if there is one or will be. */
  own: { entryName: string; config: string } | undefined;
  /** True if the entry had gone from the file, and comes back with its servers. */
  isRevived: boolean;
  /** Absent when there is nothing to do. */
  edit?: SectionEdit;
}

export interface SectionEdit {
  change: Change;
  guard: JsonObject;
  config: { path: string; before: string | undefined; text: string };
  sinks: string[];
  move: Move;
  /** The record that `move` supersedes. */
  earlier: Move | undefined;
}

/** `own` holds the earlier moves in this section's file, and `all` those in every file, planned ones included. */
export function planSection(found: Section, own: readonly Move[], all: readonly Move[]): SectionPlan {
  const guards = Object.keys(found.servers).filter((name) => guardArguments(found.servers[name]));
  const here = own.filter((move) => isDeepStrictEqual(move.path, found.path));
  const target =
    existingTarget(found, here) ?? newTarget(found, guards.length > 0 ? here.find(isUndone) : here[0], all);
  const lost = answersHooks(found) && guards.length === 0 ? lostServers(found, target) : [];
  const section = { ...found, servers: { ...Object.fromEntries(lost), ...found.servers } };
  let surveyed: RuleSurvey | undefined;
  const survey = (): RuleSurvey => (surveyed ??= surveyRules(section));
  const triage = triageServers(section, target, namePicker(section, target), survey);
  const guard = guardEntry(section, target, triage.moving);
  const isWanted =
    target.entry !== undefined || triage.moving.length > 0 || (answersHooks(section) && guards.length === 0);
  const isIdle = !isWanted || (triage.moving.length === 0 && isDeepStrictEqual(guard, target.entry));
  return {
    section,
    guards,
    faults: guards.flatMap((name) =>
      findEntryFaults(section, name, name === target.entryName ? target.servers : [], survey),
    ),
    ...triage,
    isRevived: lost.length > 0,
    own: isWanted ? { entryName: target.entryName, config: target.config.path } : undefined,
    edit: isIdle ? undefined : planEdit(section, target, triage.moving, guard),
  };
}

function answersHooks(section: Section): boolean {
  return section.site?.callsEntry === true && isUserSection(section);
}

/** The servers that were behind an entry which has since been deleted. They go behind the new one, or they would be lost. */
function lostServers({ servers }: Section, { earlier }: TargetGuard): [name: string, entry: unknown][] {
  const moved = earlier?.servers ?? [];
  return moved.some(({ name }) => Object.hasOwn(servers, name)) ? [] : moved.map(({ name, entry }) => [name, entry]);
}

function guardEntry(section: Section, target: TargetGuard, moving: readonly MovingServer[]): JsonObject {
  const { client, servers, site } = section;
  const replaced = moving.map(({ name }): [string, unknown] => [name, servers[name]]);
  const base = target.entry
    ? repairGuardEntry(target.entry, client, site !== undefined)
    : newGuardEntry(section, target.entryName, target.config.path, replaced);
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

function planEdit(
  section: Section,
  target: TargetGuard,
  moving: readonly MovingServer[],
  guard: JsonObject,
): SectionEdit {
  const { path, project, client } = section;
  const { config, entryName, earlier } = target;
  for (const { translated } of moving) config.setServer(translated);
  const outward = moving.filter(({ name, entry }) => looksLikeSink(name, entry));
  const sinks = config.addSinks(outward.map(({ guardName }) => fullToolName(guardName, "*")));
  const text = (target.entry && moving.length === 0 && config.before) || config.toText();
  const { before = config.template } = config;
  const isUntouched = before === config.template || digest(before) === earlier?.configUntouched;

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
      isShared: target.entry ? earlier?.isShared : section.sharing && true,
    },
    earlier,
  };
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
