import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { expect, onTestFinished, vi } from "vitest";
import { CLI } from "../support/guard.js";
import { enveloped } from "../support/modern.js";

export const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 25 });

export function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Runs `agent-guard serve` on a free port of loopback until the test ends. */
export async function startService(box, config, { args = [], env = {} } = {}) {
  box.configure(config);
  const child = spawn(process.execPath, [CLI, "serve", "--config", box.configFile, "--port", "0", ...args], {
    cwd: box.home,
    env: { ...box.env, AGENT_GUARD_TOKEN: "", ...env },
  });
  const service = new RunningService(child);
  onTestFinished(() => service.stop());
  await eventually(() => expect(service.stderr).toContain("serving at"));
  service.url = /http:\S+\/mcp/.exec(service.stderr)[0];
  service.token = env.AGENT_GUARD_TOKEN ?? readFileSync(box.path(".agent-guard", "serve-token"), "utf8").trim();
  return service;
}

class RunningService {
  stderr = "";
  url;
  token;
  #child;
  #exited;

  constructor(child) {
    this.#child = child;
    this.#exited = once(child, "close");
    child.stderr.setEncoding("utf8").on("data", (chunk) => {
      this.stderr += chunk;
    });
  }

  async stop() {
    this.#child.kill();
    await this.#exited;
  }

  /** Gives the response, unread. A header whose value is undefined is left out. */
  async open(body, headers = {}, { method = "POST", path = "", signal = undefined } = {}) {
    const all = {
      authorization: `Bearer ${this.token}`,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      ...headers,
    };
    const sent = Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
    const outgoing = request(this.url + path, { method, headers: sent, agent: false, signal });
    const [response] = await once(outgoing.end(typeof body === "object" ? JSON.stringify(body) : body), "response");
    outgoing.on("error", () => {});
    return response.on("error", () => {});
  }

  /** Gives the status, the headers, every message, and the fields of the last one. */
  async send(body, headers?, options?) {
    const response = await this.open(body, headers, options);
    const content = await text(response);
    const isStream = response.headers["content-type"] === "text/event-stream";
    const messages = isStream ? eventsIn(content) : content === "" ? [] : [JSON.parse(content)];
    return { status: response.statusCode, headers: response.headers, content, messages, ...messages.at(-1) };
  }

  /** A request of revision 2026-07-28, with the headers that it needs. */
  stateless(method, params?, { headers = {}, ...client } = {}) {
    return this.send(rpc(method, enveloped(params, client)), { ...mirrored(method, params), ...headers });
  }

  /** The same, with its response unread. */
  openStateless(method, params?, { signal = undefined, ...client } = {}) {
    return this.open(rpc(method, enveloped(params, client)), mirrored(method, params), { signal });
  }

  /** Shakes hands, and gives the header that names the session. */
  async session(hello = {}) {
    const { headers } = await this.send(initialize(hello));
    const session = { "mcp-session-id": headers["mcp-session-id"] };
    await this.send({ jsonrpc: "2.0", method: "notifications/initialized" }, session);
    return session;
  }

  /** The SDK's client, of the revisions that shake hands. */
  async client(name = "test", capabilities = {}, prepare = (_client) => {}) {
    const client = new Client({ name, version: "1" }, { capabilities });
    prepare(client);
    const requestInit = { headers: { authorization: `Bearer ${this.token}` } };
    await client.connect(new StreamableHTTPClientTransport(new URL(this.url), { requestInit }));
    onTestFinished(() => client.close());
    return client;
  }
}

/** Gives a function that says which messages a stream has carried so far. */
export function follow(response) {
  let content = "";
  response.setEncoding("utf8").on("data", (chunk) => {
    content += chunk;
  });
  return () => eventsIn(content);
}

export const rpc = (method, params = {}, id = 1) => ({ jsonrpc: "2.0", id, method, params });
export const call = (name, args = {}, id = 1) => rpc("tools/call", { name, arguments: args }, id);

export function initialize({ protocolVersion = "2025-11-25", capabilities = {}, name = "test" } = {}) {
  return rpc("initialize", { protocolVersion, capabilities, clientInfo: { name, version: "1" } });
}

function mirrored(method, params) {
  return { "mcp-protocol-version": "2026-07-28", "mcp-method": method, "mcp-name": params?.name ?? params?.uri };
}

function eventsIn(content) {
  return [...content.matchAll(/^data: (.*)\n/gm)].map(([, data]) => JSON.parse(data));
}
