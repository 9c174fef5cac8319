import type { ServerConfig } from "../config/servers.js";
import type { Connect } from "../wire/transport.js";
import { connectChild } from "./child.js";
import { planLaunch } from "./launch.js";
import { bridgeEras } from "./modern/adapter.js";
import type { StderrDrain } from "./stderr.js";

export interface ConnectContext {
  readonly configFile: string;
  readonly stderr: StderrDrain;
  maxMessageBytes(): number;
  problem(text: string): void;
}

/** Chooses how a server is reached. Rejects if its config cannot work. */
export async function connectorFor(server: ServerConfig, context: ConnectContext): Promise<Connect> {
  const { configFile, stderr, maxMessageBytes, problem } = context;
  if (!("url" in server)) return bridgeEras(connectChild(planLaunch(server, configFile), stderr, maxMessageBytes));
  const { connectRemote } = await import("./remote/connect.js");
  return bridgeEras(connectRemote(server, maxMessageBytes, problem));
}
