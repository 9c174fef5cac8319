import { isObject } from "../../util/json-value.js";
import { matchPaths, valueAt } from "../client.js";

/** The guard's name, perhaps with an ending and a quote, and then its `hook` command. */
const RUNS_HOOK = /agent[-_]guard(?:\.\w+|@[\w.]+)?[\\"', ]+hook\b/;

/** Whether a handler in a client's list of hooks is the guard's, whoever wrote it. */
export function isGuardHandler(handler: unknown): boolean {
  if (!isObject(handler) || "hooks" in handler) return false;
  if (handler.type === "mcp_tool") return String(handler.tool).startsWith("agent-guard");
  const text = JSON.stringify(handler);
  return RUNS_HOOK.test(text) || text.includes("agent-guard init --standalone-hooks");
}

/** The guard's handlers in one item of an event's list, which is a handler or a group of them under `hooks`. */
export function guardHandlersIn(item: unknown): unknown[] {
  return handlersOf(item).filter(isGuardHandler);
}

/** Where each of the guard's handlers stands in a file of hooks. */
export function guardPositions(root: unknown): [event: string, item: number, handler: number][] {
  return matchPaths(root, ["hooks", "*"]).flatMap((path) =>
    [valueAt(root, path)]
      .flat()
      .flatMap((item, index) =>
        handlersOf(item).flatMap((handler, at): [string, number, number][] =>
          isGuardHandler(handler) ? [[path[1] ?? "", index, at]] : [],
        ),
      ),
  );
}

export function handlersOf(item: unknown): unknown[] {
  return isObject(item) && Array.isArray(item.hooks) ? item.hooks : [item];
}

/** Whether a plugin or a script among a client's hooks is the guard's. */
export function isGuardScript(text: string): boolean {
  return /agent-guard init\b/.test(text) || RUNS_HOOK.test(text);
}
