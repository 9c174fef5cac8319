import { fieldsOf, type JsonObject } from "../../util/json-value.js";
import { settlesWithin } from "../../util/time.js";
import { Cancellation } from "../../wire/cancellation.js";
import { ErrorCode, failure, type Message, type Reply } from "../../wire/message.js";
import { type Incoming, Peer, type RequestOptions } from "../../wire/peer.js";
import type { Transport, TransportEvents } from "../../wire/transport.js";
import { toInitializeResult, toLegacyReply, withoutModernMeta } from "./results.js";
import { FOR_MODERN_CLIENT, Meta, MODERN_VERSION, ModernErrorCode, type ProxyInitializeParams } from "./revision.js";
import { completeRounds } from "./rounds.js";
import { Subscriptions } from "./subscriptions.js";

// An older server that refused `initialize` for its own reasons may never answer a method it does not know.
const DISCOVERY_MS = 10_000;

/** Holds two conversations: the older revision with the proxy, and 2026-07-28 with the server. */
export class Bridge {
  /** Where the messages of each side come in. */
  fromProxy!: TransportEvents;
  fromServer!: TransportEvents;
  readonly #proxy: Peer;
  readonly #server: Peer;
  readonly #initializeParams: ProxyInitializeParams;
  readonly #capabilities: JsonObject;
  readonly #subscriptions: Subscriptions;
  /** Ended by an error without an id, which at that point can be about nothing else. */
  readonly #discovery = new Cancellation();
  #logLevel: unknown;

  /** `initializeParams` are those of the `initialize` that this stands in for. */
  constructor(server: Transport, proxy: TransportEvents, initializeParams: JsonObject) {
    this.#initializeParams = initializeParams;
    this.#capabilities = fieldsOf(initializeParams.capabilities);
    // The proxy masks the reason for a cancellation itself, so here it passes unchanged.
    const screen = (reason: string): string => reason;
    this.#proxy = new Peer(
      (events) => {
        this.fromProxy = events;
        return { send: proxy.message, backlog() {}, pauseUntil() {}, async close() {} };
      },
      // Notifications are dropped: `initialized` and `roots/list_changed` no longer exist.
      { name: "The client", request: (request) => this.#answer(request), screen },
    );
    this.#server = new Peer(
      (events) => {
        this.fromServer = {
          ...events,
          message: (message) => {
            if ("error" in message && message.id === null) this.#discovery.cancel("");
            else events.message(endCancelledListen(message));
          },
        };
        return server;
      },
      {
        noise: proxy.unreadable,
        screen,
        name: "The server",
        request: ({ method }) =>
          failure(ErrorCode.methodNotFound, `A server cannot send ${method} in ${MODERN_VERSION}.`),
        notification: (method, params) => this.#relay(method, params),
      },
    );
    this.#subscriptions = new Subscriptions(this.#request, (method) => this.#proxy.notify(method));
  }

  /** Gives the result that `initialize` would have had, or undefined if the server does not speak this revision. */
  async discover(): Promise<JsonObject | undefined> {
    const discovery = this.#request("server/discover", {}, { cancellation: this.#discovery });
    if (!(await settlesWithin(discovery, DISCOVERY_MS))) return undefined;
    const reply = await discovery;
    if ("error" in reply) return undefined;
    const { supportedVersions, capabilities } = reply.result;
    if (!Array.isArray(supportedVersions) || !supportedVersions.includes(MODERN_VERSION)) return undefined;
    await this.#subscriptions.start(fieldsOf(capabilities));
    return toInitializeResult(reply.result, this.#initializeParams.protocolVersion);
  }

  stop(): void {
    this.#subscriptions.stop();
    this.fromProxy.closed("was disconnected");
    this.fromServer.closed("was disconnected");
  }

  async #answer(request: Incoming): Promise<Reply> {
    const { method, params } = request;
    if (method === "ping") return { result: {} };
    if (method === "resources/subscribe") return this.#subscriptions.add(String(params.uri));
    if (method === "resources/unsubscribe") return this.#subscriptions.remove(String(params.uri));
    if (method === "logging/setLevel") {
      this.#logLevel = params.level;
      return { result: {} };
    }
    const reply = await completeRounds(request, {
      capabilities: this.#capabilities,
      asksTogether: this.#initializeParams[FOR_MODERN_CLIENT] !== undefined,
      askServer: this.#request,
      askClient: request.sender.request,
    });
    // The tool now wants other headers than its last listing said, so the next call needs a new one.
    if (method === "tools/call" && "error" in reply && reply.error.code === ModernErrorCode.headerMismatch) {
      this.#proxy.notify("notifications/tools/list_changed");
    }
    return toLegacyReply(method, reply);
  }

  readonly #request = (method: string, params: JsonObject, options?: RequestOptions): Promise<Reply> => {
    const _meta = {
      ...fieldsOf(params._meta),
      [Meta.protocolVersion]: MODERN_VERSION,
      [Meta.clientCapabilities]: this.#capabilities,
      [Meta.clientInfo]: this.#initializeParams.clientInfo,
      [Meta.logLevel]: this.#logLevel,
    };
    return this.#server.request(method, { ...params, _meta }, options);
  };

  #relay(method: string, params: JsonObject): void {
    if (method === "notifications/subscriptions/acknowledged") this.#subscriptions.acknowledge(params);
    else this.#proxy.notify(method, withoutModernMeta(params));
  }
}

/** In this revision a server cancels only to end a `subscriptions/listen`, which then gets no other reply. */
function endCancelledListen(message: Message): Message {
  if (!("method" in message) || message.method !== "notifications/cancelled") return message;
  const id = message.params?.requestId as number;
  return { jsonrpc: "2.0", id, ...failure(ErrorCode.internal, "The server cancelled the request.") };
}
