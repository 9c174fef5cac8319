import type { RemoteServerConfig } from "../../config/servers.js";
import { settlesWithin } from "../../util/time.js";
import { Cancellation } from "../../wire/cancellation.js";
import { isRequest, type Message, type Reply, type Request } from "../../wire/message.js";
import type { Receiver, Transport, TransportEvents } from "../../wire/transport.js";
import { ModernErrorCode } from "../modern/revision.js";
import { Channel } from "./channel.js";
import { HttpClient } from "./client.js";
import type { Endpoint } from "./endpoint.js";
import { ACCESS_STATUSES, asFailure, HttpError, ownError, RemoteFailure, toRpcError } from "./failure.js";
import type { HttpSession } from "./session.js";
import { SseSession } from "./sse.js";
import { StreamableSession } from "./streamable.js";

const NOT_STREAMABLE_STATUSES = [400, 404, 405];
const CLOSE_MS = 1500;
const INITIALIZED = "notifications/initialized";
const CANCELLED = "notifications/cancelled";

interface RemoteSettings {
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
  readonly #http: HttpClient;
  /** What is being posted or awaits its reply. Requests are filed under their ids. */
  readonly #inFlight = new Map<unknown, Cancellation>();
  /** The ids of the server's own requests that have no answer yet. */
  readonly #serverRequests = new Set<unknown>();
  #channel: Channel;
  /** Requests travel on separate connections, and none may overtake the end of the handshake. */
  #handshakeEnd: Promise<void> | undefined;
  /** Kept so that one outage makes one line. */
  #lastReported: string | undefined;
  #isClosed = false;

  constructor(settings: RemoteSettings, events: TransportEvents) {
    this.#settings = settings;
    this.#events = events;
    const receiver: Receiver = {
      message: (message) => this.#receive(message),
      unreadable: (input) => events.unreadable({ ...input, excerpt: this.#http.secrets.hide(input.excerpt) }),
    };
    this.#http = new HttpClient(settings.endpoint, receiver, settings.maxMessageBytes);
    this.#channel = this.#channelOf(() => new StreamableSession(this.#http));
  }

  send(message: Message): void {
    if (this.#isClosed) return;
    const delivery = this.#deliver(message);
    if (!("method" in message)) this.#serverRequests.delete(message.id);
    else if (message.method === INITIALIZED) this.#handshakeEnd = delivery;
    // A cancelled request gets no reply, so its stream would stay open for ever.
    else if (message.method === CANCELLED) this.#inFlight.get(message.params?.requestId)?.cancel("cancelled");
  }

  /** Each message has a connection to itself, so none waits behind another. */
  backlog(): undefined {}

  pauseUntil(ready: Promise<void>): void {
    this.#http.pauseUntil(ready);
  }

  async close(): Promise<void> {
    if (this.#isClosed) return;
    this.#isClosed = true;
    for (const cancellation of this.#inFlight.values()) cancellation.cancel("closed");
    await settlesWithin(Promise.all([this.#channel.close(), this.#http.credentials?.settled()]), CLOSE_MS);
  }

  async #deliver(message: Message): Promise<void> {
    const key = isRequest(message) ? message.id : message;
    const cancellation = new Cancellation();
    this.#inFlight.set(key, cancellation);
    try {
      if (isRequest(message)) await this.#request(message, cancellation);
      else await this.#channel.post(message, cancellation);
    } catch (error) {
      if (cancellation.reason === undefined) this.#fail(message, asFailure(error));
    }
    this.#inFlight.delete(key);
    if ("method" in message && message.method === INITIALIZED) this.#handshakeEnd = undefined;
  }

  async #request(request: Request, cancellation: Cancellation): Promise<void> {
    // Otherwise the channel gets the request at once, which is how it knows those that restore a new session.
    if (this.#handshakeEnd) await this.#handshakeEnd;
    if (cancellation.reason !== undefined) return;
    const isHandshake = request.method === "initialize";
    const reply = await (isHandshake
      ? this.#initialize(request, cancellation)
      : this.#channel.post(request, cancellation));
    this.#lastReported = undefined;
    if (reply) this.#receive({ jsonrpc: "2.0", id: request.id, ...reply });
  }

  #fail(message: Message, failure: RemoteFailure): void {
    const method = "method" in message ? message.method : undefined;
    if (method === "initialize") {
      if (failure.retryAfterMs !== undefined || !mayBeModern(failure)) this.#lose(failure);
    } else if (method === "server/discover") {
      // Only a probe: if it fails, the handshake says what is wrong.
    } else if (refusesVersion(failure)) {
      this.#lose(new RemoteFailure("no longer speaks the protocol revision that was agreed"));
    } else if (ownError(failure) === undefined && failure.message !== this.#lastReported && !this.#isClosed) {
      this.#lastReported = failure.message;
      this.#settings.report(failure.message);
    }
    if (this.#isClosed || !isRequest(message)) return;
    const subject = method === "initialize" ? "it" : `Server "${this.#settings.endpoint.name}"`;
    this.#events.message({ jsonrpc: "2.0", id: message.id, error: toRpcError(failure, subject) });
  }

  async #initialize(request: Request, cancellation: Cancellation): Promise<Reply | undefined> {
    if (this.#settings.kind === "sse") return this.#initializeOverSse(request, cancellation);
    try {
      return await this.#channel.post(request, cancellation);
    } catch (error) {
      if (this.#settings.kind === "http" || !mayBeSse(error)) throw error;
      return this.#initializeOverSse(request, cancellation).catch((sseError: unknown) => {
        throw sseError instanceof HttpError && ACCESS_STATUSES.includes(sseError.status) ? sseError : error;
      });
    }
  }

  async #initializeOverSse(request: Request, cancellation: Cancellation): Promise<Reply | undefined> {
    const streamable = this.#channel;
    this.#channel = this.#channelOf(() => new SseSession(this.#http, this.#lose));
    try {
      return await this.#channel.post(request, cancellation);
    } catch (error) {
      // A server of the newer revision may yet answer `server/discover`.
      void this.#channel.close();
      this.#channel = streamable;
      throw error;
    }
  }

  #channelOf(newSession: () => HttpSession): Channel {
    return new Channel(this.#http, newSession, {
      expired: () => this.#cancelServerRequests(),
      renewed: (initializeResult) => this.#events.renewed?.(initializeResult),
      lost: this.#lose,
    });
  }

  #receive(message: Message): void {
    if (this.#isClosed) return;
    if (isRequest(message)) this.#serverRequests.add(message.id);
    else if ("method" in message && message.method === CANCELLED)
      this.#serverRequests.delete(message.params?.requestId);
    this.#events.message(this.#http.secrets.hideInMessage(message));
  }

  /** A new session numbers its requests anew, so a late answer could be taken for another request's. */
  #cancelServerRequests(): void {
    for (const requestId of this.#serverRequests) {
      const params = { requestId, reason: "The server's session has ended." };
      this.#receive({ jsonrpc: "2.0", method: CANCELLED, params });
    }
  }

  readonly #lose = (error: unknown): void => {
    if (this.#isClosed) return;
    void this.close();
    const { message, retryAfterMs } = asFailure(error);
    this.#events.closed(message, retryAfterMs);
  };
}

/** A server of the newer revision refuses `initialize`, as may its gateway, so `server/discover` is tried next. */
function mayBeModern(failure: RemoteFailure): boolean {
  return ownError(failure) !== undefined || (failure instanceof HttpError && failure.status === 400);
}

function mayBeSse(error: unknown): boolean {
  return error instanceof HttpError && NOT_STREAMABLE_STATUSES.includes(error.status) && !refusesVersion(error);
}

function refusesVersion(failure: RemoteFailure): boolean {
  return ownError(failure)?.code === ModernErrorCode.unsupportedVersion;
}
