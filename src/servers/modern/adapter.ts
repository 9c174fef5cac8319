import { ErrorCode, failure, isRequest, type Message, type Request, type Response } from "../../wire/message.js";
import type { Connect, Transport, TransportEvents } from "../../wire/transport.js";
import type { Bridge } from "./bridge.js";

/**
 * Makes a server that speaks only revision 2026-07-28 look like any other. `initialize` goes first, against the
 * spec's advice, because some older servers exit on any other first message. If it is accepted, nothing is translated.
 */
export function bridgeEras(connect: Connect): Connect {
  return (events) => new EraAdapter(connect, events);
}

class EraAdapter implements Transport {
  readonly #proxy: TransportEvents;
  readonly #server: Transport;
  /** Set until the server has answered it. */
  #initialize: Request | undefined;
  /** The server's answer to `initialize`, held back while discovery is tried. */
  #refusal: Response | undefined;
  #bridge: Bridge | undefined;
  #isClosed = false;

  constructor(connect: Connect, proxy: TransportEvents) {
    this.#proxy = proxy;
    this.#server = connect({
      message: (message) => this.#receive(message),
      unreadable: (input) => (this.#bridge?.fromServer ?? proxy).unreadable(input),
      renewed: proxy.renewed,
      closed: (reason, retryAfterMs) => this.#lose(reason, retryAfterMs),
    });
  }

  send(message: Message): void {
    if (isRequest(message) && message.method === "initialize") this.#initialize = message;
    if (this.#bridge) this.#bridge.fromProxy.message(message);
    else this.#server.send(message);
  }

  backlog(): Promise<void> | undefined {
    return this.#server.backlog();
  }

  pauseUntil(ready: Promise<void>): void {
    this.#server.pauseUntil(ready);
  }

  close(): Promise<void> {
    this.#stop();
    return this.#server.close();
  }

  #receive(message: Message): void {
    const initialize = this.#initialize;
    // An error without an id can only be about the one request that has been sent.
    if (initialize && !("method" in message) && (message.id === initialize.id || message.id === null)) {
      this.#initialize = undefined;
      if ("error" in message) void this.#discover(initialize, message);
      else this.#proxy.message(message);
    } else if (this.#bridge) this.#bridge.fromServer.message(message);
    else this.#proxy.message(withoutInputRequests(message));
  }

  async #discover({ id, params = {} }: Request, refusal: Response): Promise<void> {
    this.#refusal = { ...refusal, id };
    const { Bridge } = await import("./bridge.js");
    if (this.#isClosed) return;
    this.#bridge = new Bridge(this.#server, this.#proxy, params);
    const result = await this.#bridge.discover();
    if (this.#isClosed) return;
    this.#proxy.message(result ? { jsonrpc: "2.0", id, result } : this.#refusal);
    this.#refusal = undefined;
  }

  #lose(reason: string, retryAfterMs?: number): void {
    // The error from `initialize` explains more than the exit that follows it, so it is delivered first.
    if (this.#refusal) {
      this.#proxy.message(this.#refusal);
      setImmediate(() => this.#proxy.closed(reason, retryAfterMs));
    } else {
      this.#proxy.closed(reason, retryAfterMs);
    }
    this.#stop();
  }

  #stop(): void {
    this.#isClosed = true;
    this.#bridge?.stop();
  }
}

/** A client that knows both eras might put these questions to its user, and they would have passed no check as such. */
function withoutInputRequests(message: Message): Message {
  if (!("result" in message) || message.result.resultType !== "input_required") return message;
  const reason = "The server answered input_required, which the protocol revision that it agreed to does not have.";
  return { jsonrpc: "2.0", id: message.id, ...failure(ErrorCode.internal, reason) };
}
