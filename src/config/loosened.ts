import { isDeepStrictEqual } from "node:util";
import { type Action, isLooser } from "./actions.js";
import type { Config, Settings } from "./schema.js";

type List = readonly unknown[];

/** Lists whose entries protect, so that removing one loosens. */
const PROTECTING: Record<string, (settings: Settings) => List> = {
  "policy.paths.deny": ({ policy }) => policy.paths.deny,
  "policy.commands.deny": ({ policy }) => policy.commands.deny,
  "policy.hosts.deny": ({ policy }) => policy.hosts.deny,
  "patterns.secrets": ({ patterns }) => patterns.secrets,
  "patterns.injection": ({ patterns }) => patterns.injection,
  "taint.sensitive_sources.files": ({ taint }) => taint.sensitive_sources.files,
  "taint.sensitive_sources.db_tables": ({ taint }) => taint.sensitive_sources.db_tables,
  "taint.sensitive_sources.uris": ({ taint }) => taint.sensitive_sources.uris,
  "taint.sensitive_sources.tools": ({ taint }) => taint.sensitive_sources.tools,
  "taint.external_sinks.tools": ({ taint }) => taint.external_sinks.tools,
};

/** Lists whose entries permit. Leaving one out permits everything. */
const PERMITTING: Record<string, (settings: Settings) => List | undefined> = {
  "policy.paths.allow": ({ policy }) => policy.paths.allow,
  "policy.hosts.allow": ({ policy }) => policy.hosts.allow,
  "taint.trusted_hosts": ({ taint }) => taint.trusted_hosts,
};

/** Lists in which the first entry that matches decides. */
const RULE_LISTS: Record<string, (settings: Settings) => readonly { readonly action: Action }[]> = {
  exceptions: ({ exceptions }) => exceptions,
  "policy.tools": ({ policy }) => policy.tools,
};

/** Settings that protect less as they fall. */
const LEVELS: Record<string, (settings: Settings) => number> = {
  "taint.remember_days": ({ taint }) => taint.remember_days,
  "limits.max_scan_bytes": ({ limits }) => limits.max_scan_bytes,
  "limits.max_taint_entries": ({ limits }) => limits.max_taint_entries,
  "limits.max_taint_value_bytes": ({ limits }) => limits.max_taint_value_bytes,
};

/** Says, a sentence each, in which ways an edit of the config may let through what was stopped before. */
export function loosenedBy(before: Settings, after: Settings): string[] {
  const found: string[] = [];
  const went = (key: string, from: unknown, to: unknown): number => found.push(`${key} went from ${from} to ${to}`);
  const note = (key: string, verb: string, entries: List): void => {
    for (const entry of entries) found.push(`${key} ${verb} ${JSON.stringify(entry)}`);
  };

  if (before.mode === "enforce" && after.mode !== "enforce") went("mode", before.mode, after.mode);
  if (before.unclassified_arguments === "deny" && after.unclassified_arguments === "allow") {
    went("unclassified_arguments", "deny", "allow");
  }
  for (const [detection, action] of Object.entries(after.actions)) {
    const earlier = before.actions[detection as keyof Settings["actions"]];
    if (isLooser(action, earlier)) went(`actions.${detection}`, earlier, action);
  }
  for (const [key, of] of Object.entries(LEVELS)) if (of(after) < of(before)) went(key, of(before), of(after));
  for (const [key, of] of Object.entries(PROTECTING)) note(key, "lost", without(of(before), of(after)));
  for (const [key, of] of Object.entries(PERMITTING)) {
    const [was, is] = [of(before), of(after)];
    if (was && !is) found.push(`${key} was removed`);
    if (was && is) note(key, "gained", without(is, was));
  }
  for (const [key, of] of Object.entries(RULE_LISTS)) {
    const [was, is] = [of(before), of(after)];
    const [gained, lost] = [without(is, was), without(was, is)];
    note(
      key,
      "gained",
      gained.filter(({ action }) => action !== "block"),
    );
    note(
      key,
      "lost",
      lost.filter(({ action }) => action !== "allow"),
    );
    if (!isDeepStrictEqual(without(is, gained), without(was, lost))) found.push(`${key} changed its order`);
  }
  return found;
}

/**
 * True if `after` may be only the start of what is being written, and would let more through.
 * Most of the ways to cut a YAML file short leave a valid one.
 */
export function mayBeHalfWritten(before: Config, after: Config): boolean {
  const hasLostSetting = Object.keys(before.lines).some((setting) => !(setting in after.lines));
  const isCut = hasLostSetting || (after.endsMidLine && !before.endsMidLine);
  // In the other layers, a setting binds even if it only repeats a default.
  return isCut && (after.layer !== "user" || before.kill_switch || loosenedBy(before, after).length > 0);
}

function without<Entry>(entries: readonly Entry[], others: List): Entry[] {
  const taken = new Set(others.map((other) => JSON.stringify(other)));
  return entries.filter((entry) => !taken.has(JSON.stringify(entry)));
}
