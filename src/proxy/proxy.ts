import { setTimeout as sleep } from "node:timers/promises";
import { Guard, type GuardOptions } from "../guard/guard.js";
import type { JsonObject } from "../util/json-value.js";
import { VERSION } from "../version.js";
import { ErrorCode, failure, METHOD_NOT_FOUND, type Reply } from "../wire/message.js";
import { type Incoming, Peer } from "../wire/peer.js";
import type { Connect, Unreadable } from "../wire/transport.js";
import { Catalogue } from "./catalogue.js";
import { askByElicitation } from "./elicitation.js";
import { FromServers } from "./from-servers.js";
import { greet, helloFor, keepInstructions } from "./handshake.js";
import { changeNotification, LIST_KINDS, LISTS } from "./lists.js";
import { Relay } from "./relay.js";
import { ResourceOwners } from "./resources.js";
import { type Directory, ROUTERS } from "./routes.js";

const POLL_MS = 200;
const LOG_LEVELS = "debug info notice warning error critical alert emergency".split(" ");

export interface ProxyOptions extends GuardOptions {
  readonly client: Connect;
  /** One line of a server's stderr: masked, but not escaped. */
  serverOutput(server: string, line: string): void;
}

/** The one MCP server that the client sees. */
export class GuardProxy {
  readonly #guard: Guard;
  readonly #catalogue: Catalogue;
  readonly #client: Peer;
  readonly #directory: Directory;
  readonly #relay: Relay;
  readonly #initialized: Promise<void>;
  #isAtWork = false;
  #markInitialized = (): void => {};
  /** The params of the client's `initialize`. Unset until the servers are started. */
  #hello: JsonObject | undefined;
  #pollTimer: NodeJS.Timeout | undefined;

  constructor(options: ProxyOptions) {
    this.#initialized = new Promise((resolve) => {
      this.#markInitialized = resolve;
    });
    this.#guard = new Guard(options, {
      askClient: (lines, signal) =>
        askByElicitation(this.#client, (this.#hello?.capabilities ?? {}) as JsonObject, lines, signal),
      halted: () => this.#relay.cancelAll("The user has halted all calls."),
      rulesChanged: () => this.#catalogue.revet(),
    });
    this.#client = new Peer(options.client, {
      name: "The client",
      request: (request) => this.#answer(request),
      notification: (method) => this.#hear(method),
      noise: (input) => this.#refuseNoise(input),
      screen: (reason) => this.#guard.scrub(reason),
      congested: (drained) => {
        for (const { server } of this.#catalogue.backends) server.pauseUntil(drained);
      },
    });
    const fromServers = new FromServers(this.#guard, {
      peer: this.#client,
      initialized: this.#initialized,
      notify: (method, params) => this.#notify(method, params),
      capabilitiesFor: ({ config }) => helloFor(config, this.#hello ?? {}).capabilities as JsonObject,
    });
    this.#catalogue = new Catalogue(this.#guard, {
      ready: keepInstructions,
      request: (backend, request) => fromServers.request(backend, request),
      notification: (backend, method, params) => fromServers.notification(backend, method, params),
      stderr: ({ name }, line) => options.serverOutput(name, line),
      changed: (kind) => this.#notify(changeNotification(kind)),
    });
    this.#directory = { catalogue: this.#catalogue, resources: new ResourceOwners(this.#catalogue) };
    this.#relay = new Relay(this.#guard, this.#directory.resources);
  }

  /** Gives requests under way `graceMs` to finish, then stops every server. */
  async stop(graceMs = 0): Promise<void> {
    await this.#whileAnswering(graceMs);
    clearInterval(this.#pollTimer);
    await Promise.all(this.#catalogue.backends.map(({ server }) => server.stop()));
    // The calls that were cut off still get their records.
    this.#relay.cancelAll("The guard is stopping.");
    await this.#whileAnswering(POLL_MS);
    if (this.#hello) this.#guard.record("run_end", "run ended", this.#runDetails());
  }

  #answer(request: Incoming): Promise<Reply> | Reply {
    const { method, params } = request;
    const router = ROUTERS.get(method);
    if (router) {
      this.#beginWork();
      return router(method, params, this.#directory).then((route) => this.#relay.carry(request, route));
    }
    const kind = LIST_KINDS.find((name) => LISTS[name].method === method);
    if (kind) {
      this.#beginWork();
      return this.#catalogue.list(kind).then((definitions) => ({ result: { [kind]: definitions } }));
    }
    switch (method) {
      case "initialize":
        this.#start(params);
        return greet(params, this.#catalogue.backends).then((result) => ({ result }));
      case "ping":
        return { result: {} };
      case "logging/setLevel":
        if (!LOG_LEVELS.includes(params.level as string)) {
          return failure(ErrorCode.invalidParams, `The level must be one of ${LOG_LEVELS.join(", ")}.`);
        }
        for (const backend of this.#catalogue.backends) backend.setLogLevel({ level: params.level });
        return { result: {} };
      default:
        // Also the answer to server/discover, on which newer clients fall back to initialize.
        return METHOD_NOT_FOUND;
    }
  }

  #notify(method: string, params?: JsonObject): void {
    void this.#initialized.then(() => this.#client.notify(method, params));
  }

  #hear(method: string): void {
    if (method === "notifications/initialized") this.#markInitialized();
    if (method !== "notifications/roots/list_changed") return;
    for (const { config, server } of this.#catalogue.backends) if (config.roots) server.notify(method);
  }

  #refuseNoise({ reason, id, isGarbled }: Unreadable): void {
    if (id !== undefined) return;
    const code = isGarbled ? ErrorCode.parse : ErrorCode.invalidRequest;
    this.#client.transport.send({ jsonrpc: "2.0", id: null, ...failure(code, `The message ${reason}.`) });
  }

  /** A client that asks for something real is ready, whether or not it has shaken hands. */
  #beginWork(): void {
    if (this.#isAtWork) return;
    this.#isAtWork = true;
    this.#start({});
    this.#markInitialized();
  }

  /** Not at launch, because a client may start us only to probe, and servers need to know what the client can do. */
  #start(hello: JsonObject): void {
    if (this.#hello) return;
    this.#hello = hello;
    for (const backend of this.#catalogue.backends) backend.start(helloFor(backend.config, hello));
    const summary = `run started with ${this.#catalogue.backends.map(({ name }) => name).join(", ") || "no servers"}`;
    // Let the servers be spawned first: they start while we write.
    setImmediate(() => this.#guard.record("run_start", summary, this.#runDetails()));
    this.#pollTimer = setInterval(() => this.#guard.poll(), POLL_MS).unref();
  }

  #runDetails(): JsonObject {
    const { servers, hash, mode } = this.#guard.config;
    return { version: VERSION, servers: servers.map(({ name }) => name), config_hash: hash, mode };
  }

  async #whileAnswering(limitMs: number): Promise<void> {
    const deadline = performance.now() + limitMs;
    while (this.#client.isAnswering && performance.now() < deadline) await sleep(5);
  }
}
