import { existsSync } from "node:fs";
import { basename, isAbsolute } from "node:path";
import { fieldsOf, isObject, type JsonObject } from "../util/json-value.js";
import { ENTRY_NAME } from "../util/tool-name.js";
import { type Client, valueAt } from "./client.js";
import type { ClientFile } from "./client-file.js";
import { flattenEntry } from "./entry.js";
import { isSameFile } from "./locations.js";
import { guardProgram } from "./programs.js";
import type { Move } from "./record.js";
import type { Section } from "./sections.js";
import { sharedConfigArgument } from "./sharing.js";

/** The arguments of an entry that runs the guard, whoever wrote it; undefined for any other server. */
export function guardArguments(raw: unknown): string[] | undefined {
  const { command, args } = flattenEntry(raw);
  const words = [command, args].flat().map(String);
  const isGuard = (word: string): boolean => /(?:^|[\\/])(?:mcp-)?agent[-_]guard(?:\.\w+|@[^\\/]+)?$/.test(word);
  const index = words.findIndex((word, at) => isGuard(word) && words[at + 1] === "run");
  return index < 0 ? undefined : words.slice(index + 2);
}

export function configArgument(raw: unknown): string | undefined {
  const args = guardArguments(raw)?.flatMap((word) => word.split(/(?<=^--config)=/)) ?? [];
  return args.find((_, at) => args[at - 1] === "--config");
}

/** The entry of an earlier move is known by its config, since the user may have renamed it. */
export function findEntryName(file: ClientFile, move: Move): string | undefined {
  const servers = Object.entries(valueAt(file.root, move.path) ?? {});
  const isOwn = (config = ""): boolean =>
    config === move.config || (move.isShared === true && basename(config) === basename(move.config));
  return servers.find(([, entry]) => isOwn(configArgument(entry)))?.[0];
}

/** A first entry for the guard, in the same dialect as the entries that it replaces. */
export function newGuardEntry(
  { client, sharing }: Pick<Section, "client" | "sharing">,
  name: string,
  config: string,
  replaced: readonly [string, unknown][],
): JsonObject {
  const { node, script } = guardProgram();
  const [command, ...args] = sharing
    ? [ENTRY_NAME, "run", "--config", sharedConfigArgument(client, config)]
    : [node, script, "run", "--config", config];
  const others = replaced.map(([, entry]) => entry).filter(isObject);
  // Goose and Continue keep the name inside the entry. Older versions of Zed need `source`, or a nested command.
  const dialect = {
    ...(replaced.some(([key, entry]) => valueAt(entry, ["name"]) === key) && { name }),
    ...(others.some((entry) => entry.source === "custom") && { source: "custom" }),
  };
  const launch = others.some((entry) => isObject(entry.command))
    ? { command: { path: command, args } }
    : launchFields(client, command, args);
  return { ...dialect, ...launch, ...client.entry?.(name) };
}

/**
 * Points an entry at this copy of the guard if its own Node or script is gone, as after an upgrade. Beside hooks it
 * must run this copy in any case, since an older one would not share what it sees with them.
 */
export function repairGuardEntry(entry: JsonObject, client: Client, hasHooks: boolean): JsonObject {
  const { node, script } = guardProgram();
  const { command, args } = flattenEntry(entry);
  const [oldScript, ...rest] = Array.isArray(args) ? args : [];
  const isGone = (path: unknown): boolean => typeof path === "string" && isAbsolute(path) && !existsSync(path);
  const isOtherCopy = hasHooks && isAbsolute(String(oldScript)) && !isSameFile(oldScript, script);
  if (rest[0] !== "run" || !(isGone(command) || isGone(oldScript) || isOtherCopy)) return entry;
  const words = [script, ...rest];
  return withLaunch(entry, isObject(entry.command) ? { path: node, args: words } : launchFields(client, node, words));
}

export function variablesOf(entry: unknown): JsonObject {
  return fieldsOf(flattenEntry(entry).env);
}

export function withVariables(
  entry: JsonObject,
  client: Client,
  forwarded: JsonObject,
  passedThrough: readonly string[],
): JsonObject {
  const { env = "env", passThrough: listKey = "env_vars" } = client.launchKeys ?? {};
  return withLaunch(entry, {
    ...(Object.keys(forwarded).length > 0 && { [env]: { ...variablesOf(entry), ...forwarded } }),
    ...(passedThrough.length > 0 && { [listKey]: [...new Set([entry[listKey] ?? [], passedThrough].flat())] }),
  });
}

function launchFields(
  { quirks, launchKeys }: Client,
  command: string | undefined,
  args: readonly string[],
): JsonObject {
  if (quirks?.includes("lists-command")) return { command: [command, ...args] };
  return { [launchKeys?.command ?? "command"]: command, args };
}

function withLaunch(entry: JsonObject, fields: JsonObject): JsonObject {
  return isObject(entry.command) ? { ...entry, command: { ...entry.command, ...fields } } : { ...entry, ...fields };
}
