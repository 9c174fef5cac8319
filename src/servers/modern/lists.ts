import type { JsonObject } from "../../util/json-value.js";

export const LISTS = ["tools", "prompts", "resources"] as const;

/** What to announce when any of a server's lists may have changed unheard. */
export function changeNotifications(capabilities: JsonObject): string[] {
  return LISTS.filter((list) => list in capabilities).map((list) => `notifications/${list}/list_changed`);
}
