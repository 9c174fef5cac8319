import { builtInRuleIds } from "../detectors/catalogue.js";
import { fieldsOf, isObject, type JsonObject } from "../util/json-value.js";
import { MASKABLE } from "./actions.js";
import type { ConfigIssue } from "./issues.js";
import type { LayerName } from "./schema.js";
import { didYouMean } from "./suggest.js";

const USER_ONLY_KEYS = ["servers", "audit", "limits"];

/** Issues that involve several keys. It takes the unchecked input, so that they are reported along with all others. */
export function findConflicts(input: unknown, layer: LayerName): ConfigIssue[] {
  const { servers, actions, exceptions, patterns, policy } = fieldsOf(input);
  const userRules = [...entries(fieldsOf(patterns).secrets), ...entries(fieldsOf(patterns).injection)];
  return [
    ...USER_ONLY_KEYS.filter((key) => layer !== "user" && key in fieldsOf(input)).map((key) => ({
      path: [key],
      message: `can be set only in a user's own config, not in the ${layer}'s policy.`,
    })),
    ...repeatedNames(entries(servers)),
    ...Object.entries(fieldsOf(actions)).flatMap(([detection, action]) =>
      unmaskable(detection, action, ["actions", detection]),
    ),
    ...entries(exceptions).flatMap((exception, index) =>
      exceptionConflicts(exception, ["exceptions", index], userRules),
    ),
    ...entries(fieldsOf(policy).tools).flatMap((entry, index) => toolRuleConflicts(entry, ["policy", "tools", index])),
  ];
}

function toolRuleConflicts(entry: JsonObject, path: ConfigIssue["path"]): ConfigIssue[] {
  const issues = Object.entries(fieldsOf(entry.arguments)).flatMap(([key, value]) =>
    emptyPatterns(value, [...path, "arguments", key]),
  );
  if (entry.per_seconds !== undefined && entry.max_calls === undefined) {
    issues.push({ path: [...path, "per_seconds"], message: "needs max_calls beside it." });
  }
  if (entry.max_calls !== undefined && String(entry.action).toLowerCase() === "allow") {
    issues.push({ path: [...path, "action"], message: "is for the calls past max_calls, so it cannot be allow." });
  }
  return issues;
}

function repeatedNames(servers: readonly JsonObject[]): ConfigIssue[] {
  const names = servers.map((server) => server.name);
  return names.flatMap((name, index) =>
    name === undefined || names.indexOf(name) === index
      ? []
      : [{ path: ["servers", index, "name"], message: `repeats "${name}". Each server needs a name of its own.` }],
  );
}

function unmaskable(detection: unknown, action: unknown, path: ConfigIssue["path"]): ConfigIssue[] {
  if (String(action).toLowerCase() !== "redact" || MASKABLE.includes(String(detection).toLowerCase())) return [];
  return [{ path, message: `cannot be redact, which needs a detection with text to mask: ${MASKABLE.join(", ")}.` }];
}

function exceptionConflicts(
  exception: JsonObject,
  path: ConfigIssue["path"],
  userRules: readonly JsonObject[],
): ConfigIssue[] {
  const { tool, detection, rule, action } = exception;
  const scope = exception.when ?? exception.to ?? exception.from ?? exception.variable ?? exception.fingerprint;
  const issues = unmaskable(detection, action, [...path, "action"]);
  if ((tool ?? rule ?? scope) === undefined && (detection ?? "*") === "*") {
    issues.push({ path, message: "would match everything. Give it a tool, detection, rule or when." });
  }
  if (typeof tool === "string" && (detection ?? rule ?? scope) === undefined && /^(?:block|ask)$/i.test(`${action}`)) {
    issues.push({ path, message: bothMeanings(JSON.stringify(tool), `${action}`.toLowerCase()) });
  }
  if (typeof rule === "string") {
    const known = [...builtInRuleIds(), ...userRules.map((userRule) => String(userRule.id))];
    if (!known.includes(rule)) {
      issues.push({ path: [...path, "rule"], message: `is not a known rule.${didYouMean(rule, known)}` });
    }
  }
  return issues;
}

/** An exception only changes the action of a finding, so one that names just a tool stops no ordinary call to it. */
function bothMeanings(tool: string, action: string): string {
  const verb = action === "ask" ? "ask about" : action;
  return [
    `has only a tool, so it would not ${verb} a call in which nothing is found.`,
    `  To ${verb} every call, write under policy.tools:`,
    `    - { tool: ${tool}, action: ${action} }`,
    `  To ${verb} whatever is found in its calls and results, write under exceptions:`,
    `    - { tool: ${tool}, detection: "*", action: ${action} }`,
  ].join("\n");
}

/** A pattern that no value can match would switch its entry off unnoticed. */
function emptyPatterns(pattern: unknown, path: ConfigIssue["path"]): ConfigIssue[] {
  if (isObject(pattern) && Object.keys(pattern).length > 0) {
    return Object.entries(pattern).flatMap(([key, inner]) => emptyPatterns(inner, [...path, key]));
  }
  const choices = [pattern].flat();
  if (choices.length > 0 && choices.every((choice) => typeof choice !== "object")) return [];
  return [{ path, message: 'must be a value, a pattern such as "prod-*", or a list of them.' }];
}

function entries(value: unknown): JsonObject[] {
  return Array.isArray(value) ? value.map(fieldsOf) : [];
}
