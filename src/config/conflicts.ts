import { builtInRuleIds } from "../detectors/catalogue.js";
import { isObject, type JsonObject } from "../util/json-value.js";
import { MASKABLE } from "./actions.js";
import type { ConfigIssue } from "./issues.js";
import { didYouMean } from "./suggest.js";

/** Issues that involve several keys. It takes the unchecked input, so that they are reported along with all others. */
export function findConflicts(input: unknown): ConfigIssue[] {
  const { servers, actions, exceptions, patterns } = fields(input);
  const userRules = [...entries(fields(patterns).secrets), ...entries(fields(patterns).injection)];
  return [
    ...repeatedNames(entries(servers)),
    ...Object.entries(fields(actions)).flatMap(([detection, action]) =>
      unmaskable(detection, action, ["actions", detection]),
    ),
    ...entries(exceptions).flatMap((exception, index) =>
      exceptionConflicts(exception, ["exceptions", index], userRules),
    ),
  ];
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
  const { tool, detection, rule, when, action } = exception;
  const issues = unmaskable(detection, action, [...path, "action"]);
  if ((tool ?? detection ?? rule ?? when) === undefined) {
    issues.push({ path, message: "would match everything. Give it a tool, detection, rule or when." });
  }
  if (typeof rule === "string") {
    const known = [...builtInRuleIds(), ...userRules.map((userRule) => String(userRule.id))];
    if (!known.includes(rule)) {
      issues.push({ path: [...path, "rule"], message: `is not a known rule.${didYouMean(rule, known)}` });
    }
  }
  return issues;
}

function fields(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

function entries(value: unknown): JsonObject[] {
  return Array.isArray(value) ? value.map(fields) : [];
}
