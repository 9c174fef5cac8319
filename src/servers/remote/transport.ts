import type { RemoteServerConfig } from "../../config/servers.js";
import { Cancellation } from "../../wire/cancellation.js";
import { ErrorCode, type Message, type Reply, type Request } from "../../wire/message.js";
import type { Transport, TransportEvents } from "../../wire/transport.js";
import { settlesWithin } from "../../wire/wait.js";
import { ModernErrorCode } from "../modern/revision.js";
import type { Channel } from "./channel.js";
import type { Endpoint } from "./endpoint.js";
import type { Receiver } from "./event-stream.js";
import { isRequest } from "./exchange.js";
import { ACCESS_STATUSES, asFailure, ownError, Refusal, RemoteFailure, toRpcError } from "./failure.js";
import { Link } from "./link.js";
import { hideSecrets } from "./secrets.js";
import { StreamableChannel } from "./streamable.js";

const NOT_STREAMABLE_STATUSES = [400, 404, 405];
const CLOSE_MS = 1500;

export interface RemoteSettings {
  readonly endpoint: Endpoint;
  readonly kind: RemoteServerConfig["transport"];
  maxMessageBytes(): number;
  report(reason: string): void;
}

/**
 * A connection to a remote server. A failure during the handshake closes it, and the supervisor tries again.
 * After that, each request is an HTTP exchange of its own, and a failure ends that request alone.
 */
export class RemoteTransport implements Transport {
  readonly #settings: RemoteSettings;
  readonly #events: TransportEvents;
  readonly #link: Link;
  /** What is being posted or awaits its reply. Requests are filed under their ids. */
  readonly #inFlight = new Map<unknown, Cancellation>();
  /** The ids of the server's own requests that have no answer yet. */
  readonly #questions = new Set<unknown>();
  #channel: Channel;
  /** Requests travel on separate connections, and none may overtake the end of the handshake. */
  #handshakeEnd: Promise<void> | undefined;
  /** What was last reported, so that one outage makes one line. */
  #trouble: string | undefined;
  #isClosed = false;

  constructor(settings: RemoteSettings, events: TransportEvents) {
    this.#settings = settings;
    this.#events = events;
    const receiver: Receiver = {
      message: (message) => this.#receive(message),
      unreadable: (input) => events.unreadable({ ...input, excerpt: this.#hide(input.excerpt) }),
    };
    this.#link = new Link(settings.endpoint, receiver, settings.maxMessageBytes);
    this.#channel = new StreamableChannel(this.#link, this.#lose, () => this.#withdrawQuestions());
  }

  send(message: Message): void {
    if (this.#isClosed) return;
    if (!("method" in message)) this.#questions.delete(message.id);
    const delivery = this.#deliver(message);
    if (!("method" in message)) return;
    if (message.method === "notifications/initialized") this.#handshakeEnd = delivery;
    // A cancelled request gets no reply, so its stream would stay open for ever.
    if (message.method === "notifications/cancelled")
      this.#inFlight.get(message.params?.requestId)?.cancel("cancelled");
  }

  /** Each message has a connection to itself, so none waits behind another. */
  backlog(): undefined {}

  pauseUntil(ready: Promise<void>): void {
    this.#link.pauseUntil(ready);
  }

  async close(): Promise<void> {
    if (this.#isClosed) return;
    this.#isClosed = true;
    for (const cancellation of this.#inFlight.values()) cancellation.cancel("closed");
    await settlesWithin(Promise.all([this.#channel.close(), this.#link.credentials?.settled()]), CLOSE_MS);
  }

  async #deliver(message: Message): Promise<void> {
    const request = isRequest(message) ? message : undefined;
    const key = request?.id ?? message;
    const cancellation = new Cancellation();
    this.#inFlight.set(key, cancellation);
    let reply: Reply | undefined;
    try {
      if (request) await this.#handshakeEnd;
      if (request?.method === "initialize") reply = await this.#initialize(request, cancellation);
      else if (cancellation.reason === undefined) reply = await this.#channel.post(message, cancellation);
      if (reply) this.#trouble = undefined;
    } catch (error) {
      if (request && cancellation.reason === undefined) reply = this.#fail(request, asFailure(error));
    }
    this.#inFlight.delete(key);
    if (request && reply) this.#receive({ jsonrpc: "2.0", id: request.id, ...reply });
  }

  #fail(request: Request, failure: RemoteFailure): Reply {
    if (request.method === "initialize") {
      if (mayBeModern(failure))
        return { error: ownError(failure) ?? { code: ErrorCode.internal, message: `it ${failure.message}` } };
      this.#lose(failure);
    } else if (refusesVersion(failure) && request.method !== "server/discover") {
      this.#lose(new RemoteFailure("no longer speaks the protocol revision that was agreed"));
    } else if (ownError(failure) === undefined && failure.message !== this.#trouble) {
      this.#trouble = failure.message;
      this.#settings.report(this.#hide(failure.message));
    }
    return { error: toRpcError(failure, this.#settings.endpoint.name) };
  }

  async #initialize(request: Request, cancellation: Cancellation): Promise<Reply | undefined> {
    if (this.#settings.kind === "sse") return this.#initializeOverSse(request, cancellation);
    try {
      return await this.#channel.post(request, cancellation);
    } catch (error) {
      if (this.#settings.kind === "http" || !mayBeSse(error)) throw error;
      return this.#initializeOverSse(request, cancellation).catch((sseError: unknown) => {
        throw sseError instanceof Refusal && ACCESS_STATUSES.includes(sseError.status) ? sseError : error;
      });
    }
  }

  async #initializeOverSse(request: Request, cancellation: Cancellation): Promise<undefined> {
    const { SseChannel } = await import("./sse.js");
    const channel = new SseChannel(this.#link, this.#lose);
    cancellation.onCancel(() => void channel.close());
    if (cancellation.reason !== undefined) return;
    await channel.open();
    this.#channel = channel;
    return channel.post(request);
  }

  #receive(message: Message): void {
    if (this.#isClosed) return;
    if (isRequest(message)) this.#questions.add(message.id);
    this.#events.message("error" in message ? { ...message, error: this.#hide(message.error) } : message);
  }

  /** A new session numbers its requests anew, so a late answer could be taken for another question's. */
  #withdrawQuestions(): void {
    for (const requestId of this.#questions) {
      const params = { requestId, reason: "The server's session has ended." };
      this.#receive({ jsonrpc: "2.0", method: "notifications/cancelled", params });
    }
    this.#questions.clear();
  }

  readonly #lose = (error: unknown): void => {
    if (this.#isClosed) return;
    void this.close();
    this.#events.closed(this.#hide(asFailure(error).message));
  };

  #hide<Value>(value: Value): Value {
    return hideSecrets(value, this.#link.secrets);
  }
}

/** A server of the newer revision refuses `initialize`, as may a gateway before it. It must get to hear `server/discover`. */
function mayBeModern(failure: RemoteFailure): boolean {
  return ownError(failure) !== undefined || (failure instanceof Refusal && failure.status === 400);
}

function mayBeSse(error: unknown): boolean {
  return error instanceof Refusal && NOT_STREAMABLE_STATUSES.includes(error.status) && !refusesVersion(error);
}

function refusesVersion(failure: RemoteFailure): boolean {
  return ownError(failure)?.code === ModernErrorCode.unsupportedVersion;
}
