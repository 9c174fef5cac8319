import { fieldsOf, isObject, type JsonObject } from "../util/json-value.js";
import { ErrorCode, failure, type Reply } from "../wire/message.js";
import { type Incoming, Peer, type RequestOptions, type Sender } from "../wire/peer.js";
import type { Connect, Unreadable } from "../wire/transport.js";
import { askByElicitation, type ShowForm } from "./elicitation.js";
import { type AdaptedProxy, ModernAdapter } from "./modern/adapter.js";
import { checkVersion, type Envelope, hasEnvelope, readEnvelope } from "./modern/envelope.js";
import { RunningCall } from "./modern/running-call.js";

export interface ClientEvents extends AdaptedProxy {
  rootsChanged(): void;
  /** The client reads more slowly than it is written to. */
  congested(drained: Promise<void>): void;
  /** Masks the secrets in a text that is about to be sent on. */
  scrub(text: string): string;
}

/**
 * One client: its connection, its revision, and what it said of itself. It knows neither servers nor rules.
 * As a `Sender`, it is the client outside any call.
 */
export class ClientConnection implements Sender {
  /** The params of its `initialize`, or what its first request said in their place. */
  initializeParams: JsonObject = {};
  readonly #events: ClientEvents;
  /** Absent where each request comes on a connection of its own. */
  readonly #peer: Peer | undefined;
  /** Settles when the client has finished its handshake. Nothing is pushed to it before. */
  readonly #ready: Promise<void>;
  #markReady = (): void => {};
  #hasShakenHands = false;
  #adapter: ModernAdapter | undefined;

  /** Given an envelope, it stands for all the clients of revision 2026-07-28 that send one like it. */
  constructor(client: Connect | Envelope, events: ClientEvents) {
    this.#events = events;
    this.#ready = new Promise((resolve) => {
      this.#markReady = resolve;
    });
    if (typeof client === "function") this.#peer = this.#connect(client);
    else this.#adapterFor(client);
  }

  /** What it calls itself, such as `claude-code`. */
  get name(): string {
    const { clientInfo } = this.initializeParams;
    return isObject(clientInfo) && typeof clientInfo.name === "string" && clientInfo.name !== ""
      ? clientInfo.name
      : "unknown";
  }

  /** Copilot CLI shakes hands after discovery, and is then a client like any older one. */
  get isModern(): boolean {
    return this.#adapter !== undefined && !this.#hasShakenHands;
  }

  get isShared(): boolean {
    return this.#peer === undefined;
  }

  get isAnswering(): boolean {
    return Boolean(this.#peer?.isAnswering || this.#adapter?.isAnswering);
  }

  readonly answer = (request: Incoming): Promise<Reply> | Reply => {
    const { method, params } = request;
    const needsEnvelope = method === "server/discover" || (this.isModern && method !== "initialize");
    if (needsEnvelope || hasEnvelope(method, params, this.#hasShakenHands)) {
      const envelope = readEnvelope(params);
      if ("error" in envelope) return envelope;
      return checkVersion(envelope) ?? this.#adapterFor(envelope).answer(request, envelope);
    }
    if (method === "initialize" && !this.#hasShakenHands) {
      this.#hasShakenHands = true;
      this.initializeParams = params;
    }
    return this.#events.request(request);
  };

  markReady(): void {
    this.#markReady();
  }

  async request(method: string, params: JsonObject | undefined, options?: RequestOptions): Promise<Reply> {
    if (this.isModern) return (this.#adapter as ModernAdapter).request();
    await this.#ready;
    return (this.#peer as Peer).request(method, params, options);
  }

  notify(method: string, params?: JsonObject): void {
    this.tellListeners(method, params);
    if (!this.isModern) void this.#ready.then(() => this.#peer?.notify(method, params));
  }

  tellListeners(method: string, params?: JsonObject): void {
    this.#adapter?.notify(method, params);
  }

  endListening(): void {
    this.#adapter?.endListening();
  }

  /** How the guard's own question about a request is put to the user. */
  formsDuring({ sender }: Incoming): ShowForm {
    const { capabilities } = sender instanceof RunningCall ? sender : this.initializeParams;
    return (lines, signal) => askByElicitation(sender, fieldsOf(capabilities), lines, signal);
  }

  #adapterFor({ capabilities, clientInfo }: Envelope): ModernAdapter {
    if (!this.#adapter && !this.#hasShakenHands) this.initializeParams = { capabilities, clientInfo };
    this.#adapter ??= new ModernAdapter(this.#events);
    return this.#adapter;
  }

  #connect(connect: Connect): Peer {
    const { rootsChanged, scrub, congested } = this.#events;
    return new Peer(connect, {
      name: "The client",
      request: this.answer,
      notification: (method) => {
        if (method === "notifications/initialized") this.markReady();
        if (method === "notifications/roots/list_changed") rootsChanged();
      },
      noise: (input) => this.#refuseUnreadable(input),
      takesBatches: () => this.initializeParams.protocolVersion === "2025-03-26",
      screen: scrub,
      congested,
    });
  }

  #refuseUnreadable({ reason, id, isGarbled }: Unreadable): void {
    if (id !== undefined) return;
    const code = isGarbled ? ErrorCode.parse : ErrorCode.invalidRequest;
    this.#peer?.transport.send({ jsonrpc: "2.0", id: null, ...failure(code, `The message ${reason}.`) });
  }
}
