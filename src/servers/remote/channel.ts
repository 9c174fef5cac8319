import { setTimeout as sleep } from "node:timers/promises";
import { fieldsOf, type JsonObject } from "../../util/json-value.js";
import { Cancellation } from "../../wire/cancellation.js";
import { isRequest, type Message, type Reply, type Request } from "../../wire/message.js";
import { MirroredHeaders } from "../modern/headers.js";
import { changeNotifications } from "../modern/revision.js";
import type { HttpClient } from "./client.js";
import { asFailure, RemoteFailure } from "./failure.js";
import type { HttpSession } from "./session.js";

const TERMINATE_MS = 1000;
const LIST_RENEWAL_INTERVAL_MS = 30_000;

interface SessionEvents {
  expired(): void;
  /** A new session has replaced the one that expired. */
  renewed(initializeResult: JsonObject): void;
  lost(error: unknown): void;
}

/** A run of sessions. One that has expired is replaced here, so that the call which found it expired still succeeds. */
export class Channel {
  readonly #http: HttpClient;
  readonly #newSession: () => HttpSession;
  readonly #events: SessionEvents;
  readonly #lifetime = new Cancellation();
  #initialize: Request | undefined;
  #session: HttpSession;
  /** Gives the session once it is ready for requests. */
  #ready: Promise<HttpSession>;
  /** Set while `renewed` runs: the requests with which its handler restores the session, one after another. */
  #restoring: Promise<unknown> | undefined;
  #lastListRenewal = Number.NEGATIVE_INFINITY;
  /** Set once the server has turned out to speak only revision 2026-07-28. */
  #mirror: MirroredHeaders | undefined;

  constructor(http: HttpClient, newSession: () => HttpSession, events: SessionEvents) {
    this.#http = http;
    this.#newSession = newSession;
    this.#events = events;
    this.#session = newSession();
    this.#ready = Promise.resolve(this.#session);
  }

  /** Rejects if this message, and only this one, has failed. */
  async post(message: Message, cancellation: Cancellation): Promise<Reply | undefined> {
    try {
      return await this.#post(message, cancellation);
    } catch (error) {
      // A list is safe to repeat, and many clients ask for it only once.
      const { retryAfterMs } = asFailure(error);
      if (retryAfterMs === undefined || !isRequest(message) || !isList(message)) throw error;
      await sleep(retryAfterMs, undefined, { signal: cancellation.toSignal() });
      return this.#post(message, cancellation);
    }
  }

  async #post(message: Message, cancellation: Cancellation): Promise<Reply | undefined> {
    const session = this.#session;
    if (!isRequest(message)) return this.#postOneWay(message, cancellation);
    if (message.method === "server/discover") this.#mirror = new MirroredHeaders();
    if (this.#mirror) {
      const reply = await session.post(message, cancellation, this.#mirror.headersFor(message));
      return reply && this.#mirror.learn(message, reply);
    }
    if (message.method === "initialize") {
      this.#initialize = message;
      return session.initialize(message, cancellation);
    }
    if (!this.#restoring || isList(message)) return this.#request(message, cancellation);
    const reply = this.#restoring.then(() => session.post(message, cancellation));
    this.#restoring = reply.catch(() => {});
    return reply;
  }

  async close(): Promise<void> {
    this.#lifetime.cancel("closed");
    this.#session.stopListening();
    await this.#session.terminate?.(AbortSignal.timeout(TERMINATE_MS));
  }

  async #postOneWay(message: Message, cancellation: Cancellation): Promise<undefined> {
    // The new revision has no such messages over HTTP: a request is cancelled by closing its stream.
    if (this.#mirror) return;
    const session = this.#session;
    try {
      await session.post(message, cancellation);
    } finally {
      const startsSession = "method" in message && message.method === "notifications/initialized";
      if (startsSession) void session.listen?.(() => this.#renew(session, { announce: true }));
    }
  }

  async #request(request: Request, cancellation: Cancellation): Promise<Reply | undefined> {
    const session = await this.#ready;
    try {
      return await session.post(request, cancellation);
    } catch (error) {
      if (!session.hasExpired(error, request.id)) throw error;
      // A new session is listed again, so a list that is always refused would otherwise renew without end.
      if (isList(request) && session === this.#session) {
        if (performance.now() - this.#lastListRenewal < LIST_RENEWAL_INTERVAL_MS) throw error;
        this.#lastListRenewal = performance.now();
      }
      this.#renew(session, { announce: !isList(request) });
      return (await this.#ready).post(request, cancellation);
    }
  }

  #renew(expired: HttpSession, { announce }: { announce: boolean }): void {
    if (expired !== this.#session || this.#lifetime.reason !== undefined) return;
    expired.stopListening();
    this.#events.expired();
    const session = this.#newSession();
    this.#session = session;
    this.#ready = this.#open(session)
      .then((initializeResult) => announce && this.#announceChanges(initializeResult))
      .catch(this.#events.lost)
      .then(() => session);
  }

  /** Repeats the handshake, and waits until the log level and subscriptions are restored. */
  async #open(session: HttpSession): Promise<JsonObject> {
    const reply = await session.initialize(this.#initialize as Request, this.#lifetime);
    if (reply === undefined || "error" in reply) throw new RemoteFailure("ended the session and refused a new one");
    await this.#postOneWay({ jsonrpc: "2.0", method: "notifications/initialized" }, this.#lifetime);
    this.#restoring = Promise.resolve();
    this.#events.renewed(reply.result);
    const restored = this.#restoring;
    this.#restoring = undefined;
    await restored;
    return reply.result;
  }

  /** A session often ends because the server was deployed anew. */
  #announceChanges({ capabilities }: JsonObject): void {
    for (const method of changeNotifications(fieldsOf(capabilities))) {
      this.#http.receiver.message({ jsonrpc: "2.0", method });
    }
  }
}

function isList({ method }: Request): boolean {
  return method.endsWith("/list");
}
