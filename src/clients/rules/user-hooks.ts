import { isObject } from "../../util/json-value.js";
import { valueAt } from "../client.js";
import { handlersOf, isGuardHandler } from "../hooks/recognise.js";
import { coverageOf, onMention, onPattern, type Prefix } from "./patterns.js";
import { type Effect, type Naming, strongest } from "./rule.js";

const BEFORE_TOOL = /^(?:pre|before).*(?:tool|mcp)|^permissionRequest/i;
const ABOUT_TOOL = /tool|mcp|permission/i;

/** The effect of a move on the user's own hooks, which are listed by event. */
export function onHooks(prefix: Prefix): (hooks: unknown, naming: Naming) => Effect {
  return (hooks, naming) => {
    if (!isObject(hooks)) return onMention(hooks, naming);
    const items = Object.entries(hooks).flatMap(([event, list]) =>
      Array.isArray(list) ? list.map((item) => ({ event, item })) : [],
    );
    return strongest(items.map(({ event, item }) => onHook(event, item, prefix, naming)));
  };
}

function onHook(event: string, item: unknown, prefix: Prefix, naming: Naming): Effect {
  const handlers = handlersOf(item).filter((handler) => !isGuardHandler(handler));
  if (handlers.length === 0) return undefined;
  const matcher = String(valueAt(item, ["matcher"]) ?? "");
  const patterns = ABOUT_TOOL.test(event) ? patternsOf(matcher) : [];
  const spelt = JSON.stringify(handlers).match(/\bmcp_[\w*-]+/g) ?? [];
  // What a hook does with a tool's name is in its script, so one that can stop the server's calls may depend on it.
  const isAwaited = handlers.some((handler) => valueAt(handler, ["async"]) !== true);
  const canStop =
    BEFORE_TOOL.test(event) && isAwaited && patterns.some((each) => coverageOf(each, prefix(naming.server)) !== "none");
  return strongest([
    ...[...patterns, ...spelt].map((pattern) => onPattern(pattern, prefix, naming)),
    handlers.some((handler) => valueAt(handler, ["server"]) === naming.server) ? "certain" : undefined,
    canStop ? "possible" : onMention(matcher, naming),
  ]);
}

/** Wildcard patterns that match at least what a regular expression does from the start of a name. */
function patternsOf(matcher: string): string[] {
  return matcher.split(/[|,]/).map((choice) => {
    const [, literal, rest = ""] = /^(?:[\s^]|\((?:\?:)?)*([\w:/-]*)(.*)$/s.exec(choice) ?? [];
    return /^(?:\.?[*+])?[\s)$]*$/.test(rest) ? `${literal}*` : `${literal}?*`;
  });
}
