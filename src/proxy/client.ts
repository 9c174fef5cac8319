import { isObject, type JsonObject } from "../util/json-value.js";
import { ErrorCode, failure, type Reply } from "../wire/message.js";
import { type Incoming, Peer, type RequestOptions, type Sender } from "../wire/peer.js";
import type { Connect, Unreadable } from "../wire/transport.js";
import { askByElicitation, type ShowForm } from "./elicitation.js";

export interface ClientEvents {
  request(request: Incoming): Promise<Reply> | Reply;
  rootsChanged(): void;
  /** The client reads more slowly than it is written to. */
  congested(drained: Promise<void>): void;
  /** Masks the secrets in a text that is about to be sent on. */
  scrub(text: string): string;
}

/** One client: its connection, and what it said of itself in the handshake. It knows neither servers nor rules. */
export class ClientConnection implements Sender {
  readonly peer: Peer;
  /** Settles when the client has finished its handshake. Nothing is pushed to it before. */
  readonly ready: Promise<void>;
  /** The params of its `initialize`. Empty if it has sent none. */
  initializeParams: JsonObject = {};
  #markReady = (): void => {};

  constructor(connect: Connect, events: ClientEvents) {
    this.ready = new Promise((resolve) => {
      this.#markReady = resolve;
    });
    this.peer = new Peer(connect, {
      name: "The client",
      request: events.request,
      notification: (method) => {
        if (method === "notifications/initialized") this.markReady();
        if (method === "notifications/roots/list_changed") events.rootsChanged();
      },
      noise: (input) => this.#refuseUnreadable(input),
      takesBatches: () => this.initializeParams.protocolVersion === "2025-03-26",
      screen: events.scrub,
      congested: events.congested,
    });
  }

  /** What it calls itself, such as `claude-code`. */
  get name(): string {
    const { clientInfo } = this.initializeParams;
    return isObject(clientInfo) && typeof clientInfo.name === "string" && clientInfo.name !== ""
      ? clientInfo.name
      : "unknown";
  }

  markReady(): void {
    this.#markReady();
  }

  async request(method: string, params: JsonObject | undefined, options?: RequestOptions): Promise<Reply> {
    await this.ready;
    return this.peer.request(method, params, options);
  }

  notify(method: string, params?: JsonObject): void {
    void this.ready.then(() => this.peer.notify(method, params));
  }

  /** How the guard's own question about a request is put to the user. */
  formsDuring({ sender }: Incoming): ShowForm {
    const { capabilities } = this.initializeParams;
    return (lines, signal) => askByElicitation(sender, isObject(capabilities) ? capabilities : {}, lines, signal);
  }

  #refuseUnreadable({ reason, id, isGarbled }: Unreadable): void {
    if (id !== undefined) return;
    const code = isGarbled ? ErrorCode.parse : ErrorCode.invalidRequest;
    this.peer.transport.send({ jsonrpc: "2.0", id: null, ...failure(code, `The message ${reason}.`) });
  }
}
