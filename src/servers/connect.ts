import type { ServerConfig } from "../config/servers.js";
import type { Connect } from "../wire/transport.js";
import { connectChild } from "./child.js";
import { planLaunch } from "./launch.js";
import type { StderrDrain } from "./stderr.js";

export interface ConnectContext {
  readonly configFile: string;
  readonly stderr: StderrDrain;
  maxMessageBytes(): number;
}

/** Chooses how a server is reached. Rejects if its config cannot work. */
export async function connectorFor(server: ServerConfig, context: ConnectContext): Promise<Connect> {
  if ("url" in server) throw new Error("remote servers are not supported");
  return connectChild(planLaunch(server, context.configFile), context.stderr, context.maxMessageBytes);
}
