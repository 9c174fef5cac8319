import http from "node:http";
import https from "node:https";
import { getOrMake } from "../../util/lazy.js";

// Many servers drop an idle connection after 5 s, just when Node does. A call sent in that instant would be lost,
// and could not be sent again.
const IDLE_CONNECTION_MS = 4000;
const OPTIONS = { keepAlive: true, timeout: IDLE_CONNECTION_MS };

/** Our own, since the global agents belong to the host program. */
export const agents = { http: new http.Agent(OPTIONS), https: new https.Agent(OPTIONS) };

const proxyAgents = new Map<string, Promise<http.Agent>>();

export function agentFor({ protocol }: URL, proxy: URL | undefined): http.Agent | Promise<http.Agent> {
  if (!proxy) return protocol === "https:" ? agents.https : agents.http;
  return getOrMake(proxyAgents, protocol + proxy.href, () => newProxyAgent(protocol, proxy));
}

async function newProxyAgent(protocol: string, proxy: URL): Promise<http.Agent> {
  const agent =
    protocol === "https:"
      ? new (await import("https-proxy-agent")).HttpsProxyAgent(proxy, { keepAlive: true })
      : new (await import("http-proxy-agent")).HttpProxyAgent(proxy, { keepAlive: true });
  // Given to the constructor, this would also limit how long the proxy may take to connect.
  agent.options.timeout = IDLE_CONNECTION_MS;
  return agent;
}
