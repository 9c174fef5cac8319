import type { ServerConfig } from "../config/servers.js";
import { expandVariables } from "../config/variables.js";
import { attempt } from "../util/errors.js";

/** The host of a remote server. Undefined for a local one, or if its URL cannot be read. */
export function remoteHostOf(server: ServerConfig): string | undefined {
  return "url" in server ? attempt(() => new URL(expandVariables(server.url)).hostname) : undefined;
}
