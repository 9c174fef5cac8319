import type { JsonObject } from "../../util/json-value.js";

export const LISTS = ["tools", "prompts", "resources"] as const;

/** The `list_changed` notifications to send when a server's own may have been missed. */
export function changeNotifications(capabilities: JsonObject): string[] {
  return LISTS.filter((list) => list in capabilities).map((list) => `notifications/${list}/list_changed`);
}
