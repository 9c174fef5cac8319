import { ErrorCode, failure, isRequest, type Message, type Request, type Response } from "../../wire/message.js";
import type { Connect, Transport, TransportEvents } from "../../wire/transport.js";
import type { Bridge } from "./bridge.js";
import { FOR_MODERN_CLIENT, type ProxyInitializeParams } from "./revision.js";

/**
 * Makes a server that speaks only revision 2026-07-28 look like any other. `initialize` goes first, against the
 * spec's advice, because some older servers exit on any other first message. If it is accepted, nothing is translated.
 * The proxy can ask for discovery to go first.
 */
export function bridgeRevisions(connect: Connect): Connect {
  return (events) => new RevisionAdapter(connect, events);
}

class RevisionAdapter implements Transport {
  readonly #proxy: TransportEvents;
  readonly #connect: () => Transport;
  #server: Transport;
  /** Set until the server has answered it. */
  #initialize: Request | undefined;
  /** The server's answer to `initialize`, held back while discovery is tried. */
  #refusal: Response | undefined;
  #bridge: Bridge | undefined;
  #isClosed = false;

  constructor(connect: Connect, proxy: TransportEvents) {
    this.#proxy = proxy;
    this.#connect = () =>
      connect({
        message: (message) => this.#receive(message),
        unreadable: (input) => (this.#bridge?.fromServer ?? proxy).unreadable(input),
        renewed: proxy.renewed,
        closed: (reason, retryAfterMs) => this.#lose(reason, retryAfterMs),
      });
    this.#server = this.#connect();
  }

  send(message: Message): void {
    if (this.#bridge) this.#bridge.fromProxy.message(message);
    else if (!isRequest(message) || message.method !== "initialize") this.#server.send(message);
    else if ((message.params as ProxyInitializeParams)[FOR_MODERN_CLIENT]?.discoversFirst) void this.#probe(message);
    else this.#shakeHands(message);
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
      if ("error" in message) void this.#fallBack(initialize, message);
      else this.#proxy.message(message);
    } else if (this.#bridge) this.#bridge.fromServer.message(message);
    else this.#proxy.message(withoutInputRequests(message));
  }

  #shakeHands(initialize: Request): void {
    this.#initialize = initialize;
    this.#server.send(initialize);
  }

  async #probe(initialize: Request): Promise<void> {
    if ((await this.#discover(initialize)) || this.#isClosed) return;
    this.#bridge?.stop();
    this.#bridge = undefined;
    // A connection that has tried discovery keeps to that revision.
    void this.#server.close();
    this.#server = this.#connect();
    this.#shakeHands(initialize);
  }

  async #fallBack(initialize: Request, refusal: Response): Promise<void> {
    this.#refusal = { ...refusal, id: initialize.id };
    if (!(await this.#discover(initialize)) && !this.#isClosed) this.#proxy.message(this.#refusal);
    this.#refusal = undefined;
  }

  /** Answers `initialize` if the server speaks this revision, and says whether it does. */
  async #discover({ id, params = {} }: Request): Promise<boolean> {
    const { Bridge } = await import("./bridge.js");
    if (this.#isClosed) return false;
    this.#bridge = new Bridge(this.#server, this.#proxy, params);
    const result = await this.#bridge.discover();
    if (result && !this.#isClosed) this.#proxy.message({ jsonrpc: "2.0", id, result });
    return result !== undefined;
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

/** A client that knows both revisions might put these questions to its user, and they would have passed no check as such. */
function withoutInputRequests(message: Message): Message {
  if (!("result" in message) || message.result.resultType !== "input_required") return message;
  const reason = "The server answered input_required, which the protocol revision that it agreed to does not have.";
  return { jsonrpc: "2.0", id: message.id, ...failure(ErrorCode.internal, reason) };
}
