import type { RemoteServerConfig } from "../../config/servers.js";
import type { Connect } from "../../wire/transport.js";
import { resolveEndpoint } from "./endpoint.js";
import { RemoteTransport } from "./transport.js";

/**
 * Throws if the config cannot work. `report` hears of trouble that fails requests but leaves the connection open,
 * in words that complete "the server ...".
 */
export function connectRemote(
  config: RemoteServerConfig,
  maxMessageBytes: () => number,
  report: (reason: string) => void,
): Connect {
  const endpoint = resolveEndpoint(config);
  return (events) => new RemoteTransport({ endpoint, kind: config.transport, maxMessageBytes, report }, events);
}
