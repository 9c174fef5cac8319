import { isDeepStrictEqual } from "node:util";
import { isObject } from "../../util/json-value.js";
import { type KeyPath, valueAt } from "../client.js";
import { json } from "../formats/json.js";
import { addJson, removeEmptyJson, removeJson, replaceJson } from "../formats/json-members.js";
import type { HookSettings } from "./hook-file.js";
import { guardHandlersIn, guardPositions, handlersOf } from "./recognise.js";

/** Makes the guard's hooks in a JSON file exactly the wanted ones, and leaves the user's as they are. */
export function withHooks(text: string, { version, hooks }: HookSettings): string {
  const root = json.parse(text);
  checkShape(root, Object.keys(hooks));
  let edited =
    version === undefined || valueAt(root, ["version"]) !== undefined ? text : addJson(text, ["version"], version);
  for (const event of new Set([...Object.keys(hooks), ...guardEvents(root)])) {
    edited = removeEmptyJson(withEventItems(edited, event, hooks[event] ?? []), ["hooks", event]);
  }
  if (hasHooks(json.parse(edited), hooks)) return edited;
  throw new Error("it cannot be edited without changing other settings; look for a repeated key");
}

/** Also takes out what came with them, such as an emptied list, unless the `original` settings had it. */
export function withoutHooks(text: string, original: unknown): string {
  const events = guardEvents(json.parse(text));
  const edited = events.reduce((rest, event) => withEventItems(rest, event, []), text);
  const had = (path: KeyPath): boolean => guardEvents(original).length === 0 && valueAt(original, path) !== undefined;
  const tidied = [...events.map((event) => ["hooks", event]), ["hooks"]]
    .filter((path) => !had(path))
    .reduce(removeEmptyJson, edited);
  return had(["version"]) || valueAt(json.parse(tidied), ["hooks"]) || events.length === 0
    ? tidied
    : removeJson(tidied, ["version"]);
}

function hasHooks(root: unknown, hooks: HookSettings["hooks"]): boolean {
  const ownItems = (event: string): unknown[] =>
    itemsOf(root, event).filter((item) => guardHandlersIn(item).length > 0);
  const found = Object.fromEntries(guardEvents(root).map((event) => [event, ownItems(event)]));
  return isDeepStrictEqual(found, JSON.parse(JSON.stringify(hooks)));
}

/** The guard's items keep their places and new ones go last, since Codex trusts each hook at its place in the list. */
function withEventItems(text: string, event: string, wanted: readonly unknown[]): string {
  const items = itemsOf(json.parse(text), event);
  const isOwn = (item: unknown): boolean =>
    guardHandlersIn(item).length > 0 && guardHandlersIn(item).length === handlersOf(item).length;
  const slots = items.flatMap((item, index) => (isOwn(item) ? index : []));
  let edited = text;
  for (const [at, item] of wanted.entries()) {
    const slot = slots[at] ?? items.length + at - slots.length;
    if (JSON.stringify(items[slot]) !== JSON.stringify(item))
      edited = replaceJson(edited, ["hooks", event, slot], item);
  }
  // From the end, so that the places before stay true.
  for (const [index, item] of [...items.entries()].reverse()) {
    const path = ["hooks", event, index];
    if (slots.indexOf(index) >= wanted.length) edited = removeJson(edited, path);
    if (isOwn(item)) continue;
    for (const handler of guardHandlersIn(item).reverse()) {
      edited = removeJson(edited, [...path, "hooks", handlersOf(item).indexOf(handler)]);
    }
  }
  return edited;
}

function checkShape(root: unknown, events: readonly string[]): void {
  const hooks = valueAt(root, ["hooks"]);
  if (root !== undefined && !isObject(root)) throw new Error("it does not hold a JSON object");
  if (hooks !== undefined && !isObject(hooks)) throw new Error('its "hooks" is not an object');
  const odd = events.find((event) => hooks?.[event] !== undefined && !Array.isArray(hooks[event]));
  if (odd) throw new Error(`its "hooks.${odd}" is not a list`);
}

function guardEvents(root: unknown): string[] {
  return [...new Set(guardPositions(root).map(([event]) => event))];
}

function itemsOf(root: unknown, event: string): unknown[] {
  const items = valueAt(root, ["hooks", event]);
  return Array.isArray(items) ? items : [];
}
