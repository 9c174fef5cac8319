import { leavesOf } from "../../classify/arguments/leaves.js";
import { alternativesOf, propertyNames, propertySchemas } from "../../classify/arguments/schema.js";
import type { ToolCall } from "../../classify/arguments/tool.js";
import type { ClassifiedCall } from "../../classify/types.js";
import { isObject, type JsonObject } from "../../util/json-value.js";
import { fullToolName, splitToolName } from "../../util/tool-name.js";
import type { Finding } from "../finding.js";
import type { PatternBase } from "../match/path.js";
import { compileWildcards } from "../match/wildcard.js";
import { type CallValues, compileArguments } from "./tool-arguments.js";

/** One entry of `policy.tools`. */
export interface ToolRule {
  readonly tool: string;
  readonly arguments?: JsonObject | undefined;
  readonly after?: string | readonly string[] | undefined;
  readonly max_calls?: number | undefined;
  readonly per_seconds?: number | undefined;
  readonly action: "allow" | "warn" | "ask" | "block";
}

/** What an entry asks about the session, for one call. */
export interface SessionSoFar {
  /** Whether the model has been given a result of a tool that matches. */
  hasDelivered(matches: (fullName: string) => boolean): boolean;
  /** Counts the call, and says whether `max` others have come before it. */
  isPastLimit(counter: string, max: number, seconds: number | undefined): boolean;
}

export type ToolPolicy = (toolCall: ToolCall, call: ClassifiedCall, session: SessionSoFar) => Finding[];

/** The first entry that matches decides. One that allows only ends the search: it lifts no other finding. */
export function compileToolPolicy(rules: readonly ToolRule[], base: PatternBase): ToolPolicy {
  const entries = rules.map((rule) => ({
    rule,
    matchesName: compileToolName(rule),
    matchesArguments: rule.arguments && compileArguments(rule.arguments, rule.action === "allow", base),
    reasonIn: compileSessionConditions(rule, base),
  }));
  return (toolCall, call, session) => {
    const name = fullToolName(toolCall.server, toolCall.tool ?? toolCall.definition.name);
    let values: CallValues | undefined;
    for (const [index, { rule, matchesName, matchesArguments, reasonIn }] of entries.entries()) {
      if (!matchesName(name)) continue;
      if (matchesArguments) {
        values ??= { leaves: leavesOf(withDefaults(toolCall)), paths: call.paths };
        if (!matchesArguments(values)) continue;
      }
      const reason = reasonIn(session);
      if (reason === undefined) continue;
      const { action } = rule;
      if (action === "allow") return [];
      const why = `The call matches entry ${index + 1} of policy.tools${reason}.`;
      return [{ detection: "tool_denied", rule: "tool_rule", why, setting: `policy.tools.${index}`, action }];
    }
    return [];
  };
}

/** Gives what the entry's `after` and `max_calls` add to its sentence, or undefined while they are not met. */
function compileSessionConditions(rule: ToolRule, base: PatternBase): (session: SessionSoFar) => string | undefined {
  const { tool, after, max_calls: max, per_seconds: seconds, action } = rule;
  const earlier = [after ?? []].flat().map((pattern) => compileToolName({ tool: pattern, action }));
  // A count outlives an edit of the limit, the action or the entries around it.
  const counter = JSON.stringify([base.configFolder, tool, rule.arguments, after, seconds]);
  const afterResult = after === undefined ? "" : ", since the session has had a result that its `after` names";
  const period = seconds === undefined ? "in a session" : `in ${seconds} seconds`;
  const pastLimit = max === undefined ? "" : `, and is past its limit of ${max} ${period}`;
  return (session) => {
    if (after !== undefined && !session.hasDelivered((name) => earlier.some((matches) => matches(name)))) {
      return undefined;
    }
    return max === undefined || session.isPastLimit(counter, max, seconds) ? afterResult + pastLimit : undefined;
  };
}

/** An entry that restricts `delete_*` also covers `delete-many` and `deleteProject`. One that allows does not. */
export function compileToolName({ tool, action }: ToolRule): (fullName: string) => boolean {
  const matches = compileWildcards([tool]);
  if (action === "allow") return matches;
  return (fullName) => {
    const { server, tool: name } = splitToolName(fullName);
    const words = name.split(/[^\p{L}\p{N}]|(?<=[a-z])(?=[A-Z])/u);
    return matches(fullName) || ["_", "-", ""].some((joint) => matches(fullToolName(server, words.join(joint))));
  };
}

/** Leaving an argument out is one more way to spell its default. */
function withDefaults({ definition: { inputSchema }, args = {} }: ToolCall): unknown {
  if (!isObject(args)) return args;
  const schemas = alternativesOf([inputSchema], inputSchema);
  const defaults = propertyNames(schemas).flatMap((key) => {
    const declared = alternativesOf(propertySchemas(schemas, key), inputSchema).find((schema) => "default" in schema);
    return declared && (args[key] ?? undefined) === undefined ? [[key, declared.default]] : [];
  });
  return { ...args, ...Object.fromEntries(defaults) };
}
