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
  readonly action: "allow" | "warn" | "ask" | "block";
}

export type ToolPolicy = (toolCall: ToolCall, call: ClassifiedCall) => Finding[];

/** The first entry that matches decides. One that allows only ends the search: it lifts no other finding. */
export function compileToolPolicy(rules: readonly ToolRule[], base: PatternBase): ToolPolicy {
  const entries = rules.map((rule) => ({
    action: rule.action,
    matchesName: compileToolName(rule),
    matchesArguments: rule.arguments && compileArguments(rule.arguments, rule.action === "allow", base),
  }));
  return (toolCall, call) => {
    const name = fullToolName(toolCall.server, toolCall.tool ?? toolCall.definition.name);
    let values: CallValues | undefined;
    const index = entries.findIndex(({ matchesName, matchesArguments }) => {
      if (!matchesName(name)) return false;
      if (!matchesArguments) return true;
      values ??= { leaves: leavesOf(withDefaults(toolCall)), paths: call.paths };
      return matchesArguments(values);
    });
    const action = entries[index]?.action;
    if (action === undefined || action === "allow") return [];
    const why = `The call matches entry ${index + 1} of the user's own tool rules.`;
    return [{ detection: "tool_denied", rule: "tool_rule", why, action }];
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
