import type { JsonObject } from "../../util/json-value.js";

export const LIST_CAPABILITIES = ["tools", "prompts", "resources"] as const;

/** The `list_changed` notifications to send when a server's own may have been missed. */
export function changeNotifications(capabilities: JsonObject): string[] {
  return LIST_CAPABILITIES.filter((list) => list in capabilities).map((list) => `notifications/${list}/list_changed`);
}
