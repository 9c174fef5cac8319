import { setTimeout as sleep } from "node:timers/promises";
import type { Cancellation } from "../../wire/cancellation.js";
import type { Message, Reply, Request, RequestId } from "../../wire/message.js";
import type { HttpClient } from "./client.js";
import { EventStreamReader } from "./event-stream.js";
import { exchange } from "./exchange.js";
import { asFailure, deniesSession, HttpError } from "./failure.js";
import { type HttpHeaders, isEventStream } from "./http.js";
import { reconnectDelay } from "./retry.js";
import type { HttpSession } from "./session.js";

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 30_000;
const TRANSIENT_STATUSES = [401, 408, 409, 429];

/** One session of Streamable HTTP, with the GET stream for the server's own messages. A server may keep no session. */
export class StreamableSession implements HttpSession {
  readonly #http: HttpClient;
  readonly #headers: Record<string, string> = {};
  readonly #listening = new AbortController();

  constructor(http: HttpClient) {
    this.#http = http;
  }

  get #hasId(): boolean {
    return "mcp-session-id" in this.#headers;
  }

  async initialize(request: Request, cancellation: Cancellation): Promise<Reply | undefined> {
    const { reply, sessionId } = await exchange(this.#http, request, {}, cancellation);
    if (reply === undefined || "error" in reply) return reply;
    if (sessionId !== undefined) this.#headers["mcp-session-id"] = sessionId;
    const { protocolVersion } = reply.result;
    if (typeof protocolVersion === "string") this.#headers["mcp-protocol-version"] = protocolVersion;
    return reply;
  }

  async post(
    message: Message,
    cancellation: Cancellation,
    headers: HttpHeaders = this.#headers,
  ): Promise<Reply | undefined> {
    return (await exchange(this.#http, message, headers, cancellation)).reply;
  }

  hasExpired(error: unknown, requestId?: RequestId): boolean {
    return this.#hasId && deniesSession(error, requestId);
  }

  /** Keeps the GET stream open, with back-off, unless the server has none. */
  async listen(onExpiry: () => void): Promise<void> {
    const http = this.#http;
    const { signal } = this.#listening;
    let lastEventId: string | undefined;
    let retryMs = FIRST_RETRY_MS;
    let hasOpened = false;
    for (let waitMs = retryMs; !signal.aborted; waitMs = Math.min(2 * waitMs, LONGEST_RETRY_MS)) {
      try {
        const response = await http.getEvents(this.#headers, signal, lastEventId);
        if (!isEventStream(response)) return void response.destroy();
        hasOpened = true;
        const events = new EventStreamReader(http.receiver, http.maxBytes);
        await http.read(response, events);
        lastEventId = events.lastEventId ?? lastEventId;
        retryMs = events.retryMs ?? retryMs;
        waitMs = reconnectDelay(retryMs);
      } catch (error) {
        // Where the stream never opened, a 404 only means that there is no route for GET.
        if (hasOpened && this.hasExpired(error)) return onExpiry();
        if (isPermanent(error)) return;
        waitMs = reconnectDelay(Math.max(waitMs, retryMs, asFailure(error).retryAfterMs ?? 0));
      }
      await sleep(waitMs, undefined, { signal }).catch(() => {});
    }
  }

  stopListening(): void {
    this.#listening.abort();
  }

  async terminate(signal: AbortSignal): Promise<void> {
    if (!this.#hasId) return;
    const response = await this.#http.request({ method: "DELETE", headers: this.#headers, signal }).catch(() => {});
    response?.destroy();
  }
}

function isPermanent(error: unknown): boolean {
  return error instanceof HttpError && error.status < 500 && !TRANSIENT_STATUSES.includes(error.status);
}
