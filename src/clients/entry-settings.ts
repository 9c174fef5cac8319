import { fieldsOf, type JsonObject } from "../util/json-value.js";
import { fullToolName } from "../util/tool-name.js";
import type { Client } from "./client.js";
import { type ServerEntry, Unmovable } from "./entry.js";
import { exposedToolName, keepsItsName } from "./names.js";
import { startupSeconds } from "./translate.js";

// The client keeps these settings for each entry, so the moved servers come to share the guard's.
const APPROVAL_KEYS = ["trust", "default_tools_approval_mode"] as const;
const TIMEOUT_KEYS = ["timeout", "connectionTimeout", "tool_timeout_sec"] as const;
const HINT_KEYS = ["required", "supports_parallel_tool_calls", "alwaysLoad"] as const;
const APPROVED_TOOLS_KEYS = ["autoApprove", "alwaysAllow"] as const;

/** Time for the guard to answer after giving up on a server. */
const STARTUP_MARGIN_SECONDS = 5;

interface Named {
  name: string;
  entry: ServerEntry;
}

/** The approval settings that most of the entries have; in a tie, the fewest. */
export function commonApproval(entries: readonly JsonObject[]): JsonObject {
  const counts = new Map<string, number>();
  for (const key of entries.map((entry) => JSON.stringify(approvalOf(entry)))) {
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  const [best] = [...counts].sort(([a, aCount], [b, bCount]) => bCount - aCount || a.length - b.length);
  return JSON.parse(best?.[0] ?? "{}");
}

/** Throws if the client would ask about a server's calls differently behind the guard's entry. */
export function checkApproval({ name, entry }: Named, approval: JsonObject): void {
  const differing = APPROVAL_KEYS.find((key) => entry[key] !== approval[key]);
  if (differing) throw new Unmovable(`its "${differing}" differs from the other servers', and one entry has only one`);
  if (Object.keys(entry.tools ?? {}).some((tool) => !keepsItsName(name, tool))) {
    throw new Unmovable('the guard would rename a tool that has a rule under "tools"');
  }
}

/** Adds the moved servers' settings to the guard's entry. `isNew` says that no server is behind it yet. */
export function withSettings(guard: JsonObject, moved: readonly Named[], client: Client, isNew: boolean): JsonObject {
  const entries: JsonObject[] = [...moved.map(({ entry }) => entry), ...(isNew ? [] : [guard])];
  const result = { ...guard, ...commonApproval(entries) };
  for (const key of TIMEOUT_KEYS) {
    const fallback = client.defaultTimeouts?.[key];
    const longest = Math.max(...entries.map((entry) => Number(entry[key] ?? fallback ?? 0)));
    if (key in result || entries.some((entry) => entry[key] === longest)) result[key] = longest;
  }
  for (const key of HINT_KEYS) {
    if (entries.every((entry) => entry[key])) result[key] = true;
    else delete result[key];
  }
  for (const { name, entry } of moved)
    Object.assign(result, toolSettings(name, entry, result), startup(entry, result, client));
  return result;
}

/** The keys of a server whose value the guard's entry could not keep. */
export function changedSettings(entry: ServerEntry, guard: JsonObject): string[] {
  return [...TIMEOUT_KEYS, ...HINT_KEYS].filter((key) => entry[key] !== undefined && entry[key] !== guard[key]);
}

function approvalOf(entry: JsonObject): JsonObject {
  return Object.fromEntries(APPROVAL_KEYS.flatMap((key) => (entry[key] ? [[key, entry[key]]] : [])));
}

/** Settings for single tools follow the tools to their new names. */
function toolSettings(server: string, entry: ServerEntry, guard: JsonObject): JsonObject {
  const settings: JsonObject = {};
  for (const key of APPROVED_TOOLS_KEYS) {
    const tools = entry[key]?.map((tool) => exposedToolName(server, tool));
    if (tools) settings[key] = [...new Set([guard[key] ?? [], tools].flat())];
  }
  if (entry.tools) {
    const rules = Object.entries(entry.tools).map(([tool, rule]) => [fullToolName(server, tool), rule]);
    settings.tools = { ...fieldsOf(guard.tools), ...Object.fromEntries(rules) };
  }
  return settings;
}

function startup(entry: ServerEntry, guard: JsonObject, client: Client): JsonObject {
  const seconds = startupSeconds(entry, client);
  if (seconds === undefined) return {};
  return { startup_timeout_sec: Math.max(Number(guard.startup_timeout_sec ?? 0), seconds + STARTUP_MARGIN_SECONDS) };
}
