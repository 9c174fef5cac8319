import type { JsonObject } from "../../util/json-value.js";

/** The revision that has no `initialize`: each request says for itself what the handshake used to. */
export const MODERN_VERSION = "2026-07-28";

/** The requests during which a server may ask for input. */
export const METHODS_WITH_ROUNDS = ["tools/call", "prompts/get", "resources/read"];

/** A key in the params of the proxy's `initialize`, if its own client speaks this revision. No server sees it. */
export const FOR_MODERN_CLIENT = Symbol("for a modern client");

export interface ProxyInitializeParams extends JsonObject {
  readonly [FOR_MODERN_CLIENT]?: { readonly discoversFirst: boolean } | undefined;
}

/** Keys of `_meta`. */
export const Meta = {
  protocolVersion: "io.modelcontextprotocol/protocolVersion",
  clientCapabilities: "io.modelcontextprotocol/clientCapabilities",
  clientInfo: "io.modelcontextprotocol/clientInfo",
  logLevel: "io.modelcontextprotocol/logLevel",
  serverInfo: "io.modelcontextprotocol/serverInfo",
  subscriptionId: "io.modelcontextprotocol/subscriptionId",
} as const;

export const ModernErrorCode = {
  headerMismatch: -32020,
  missingCapability: -32021,
  unsupportedVersion: -32022,
  /** Ours. This revision wants new codes outside the range that JSON-RPC reserves. */
  blocked: -31010,
} as const;

export const LIST_CAPABILITIES = ["tools", "prompts", "resources"] as const;

/** The `list_changed` notifications to send when a server's own may have been missed. */
export function changeNotifications(capabilities: JsonObject): string[] {
  return LIST_CAPABILITIES.filter((list) => list in capabilities).map((list) => `notifications/${list}/list_changed`);
}
