import type { ServerConfig } from "../config/servers.js";
import { expandVariables } from "../config/variables.js";
import { attempt } from "../util/errors.js";
import type { Connect } from "../wire/transport.js";
import { connectChild } from "./child.js";
import { planLaunch } from "./launch.js";
import { secretsOfLaunch } from "./launch-secrets.js";
import { bridgeRevisions } from "./modern/adapter.js";
import { ServerSecrets } from "./secrets.js";
import type { StderrDrain } from "./stderr.js";

interface ConnectContext {
  readonly configFile: string;
  readonly stderr: StderrDrain;
  maxMessageBytes(): number;
  problem(text: string): void;
}

/** Chooses how a server is reached. Rejects if its config cannot work. */
export async function connectorFor(server: ServerConfig, context: ConnectContext): Promise<Connect> {
  const { configFile, stderr, maxMessageBytes, problem } = context;
  if (!("url" in server)) {
    const launch = planLaunch(server, configFile);
    const secrets = new ServerSecrets(secretsOfLaunch(launch));
    stderr.secrets = secrets;
    return bridgeRevisions(hiding(secrets, connectChild(launch, stderr, maxMessageBytes)));
  }
  const { connectRemote } = await import("./remote/connect.js");
  return bridgeRevisions(connectRemote(server, maxMessageBytes, problem));
}

function hiding(secrets: ServerSecrets, connect: Connect): Connect {
  return (events) =>
    connect({
      message: (message) => events.message(secrets.hideInMessage(message)),
      unreadable: (input) => events.unreadable({ ...input, excerpt: secrets.hide(input.excerpt) }),
      closed: (reason) => events.closed(reason),
    });
}

/** The host of a remote server. Undefined for a local one, or if its URL cannot be read. */
export function remoteHostOf(server: ServerConfig): string | undefined {
  return "url" in server ? attempt(() => new URL(expandVariables(server.url)).hostname) : undefined;
}
