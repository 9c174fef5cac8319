import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { Cancellation } from "../../wire/cancellation.js";
import type { Message, Reply, Request, RequestId, RpcError } from "../../wire/message.js";
import { EventStreamReader } from "./event-stream.js";
import { accepted, exchange, resumptionPoint } from "./exchange.js";
import { deniesSession, Refusal } from "./failure.js";
import { isEventStream } from "./http.js";
import type { Link } from "./link.js";

const BACK_OFF = {
  initialReconnectionDelay: 500,
  reconnectionDelayGrowFactor: 2,
  maxReconnectionDelay: 30_000,
  maxRetries: Number.POSITIVE_INFINITY,
};
const PASSING_STATUSES = [401, 408, 409, 429];

/** One session of Streamable HTTP, with the stream on which the server speaks unasked. A server may keep no session. */
export class Session {
  readonly #link: Link;
  readonly #headers: Record<string, string> = {};
  #id: string | undefined;
  #listener: StreamableHTTPClientTransport | undefined;

  constructor(link: Link) {
    this.#link = link;
  }

  async initialize(request: Request, cancellation: Cancellation): Promise<Reply | undefined> {
    const { reply, sessionId } = await exchange(this.#link, request, { headers: {}, cancellation });
    if (reply === undefined || "error" in reply) return reply;
    this.#id = sessionId;
    if (sessionId !== undefined) this.#headers["mcp-session-id"] = sessionId;
    const { protocolVersion } = reply.result;
    if (typeof protocolVersion === "string") this.#headers["mcp-protocol-version"] = protocolVersion;
    return reply;
  }

  async post(message: Message, cancellation: Cancellation, headers = this.#headers): Promise<Reply | undefined> {
    return (await exchange(this.#link, message, { headers, cancellation })).reply;
  }

  /** Whether the server turned a message away, unread, because it no longer knows this session. */
  hasExpired(error: unknown, requestId?: RequestId): boolean {
    if (this.#id === undefined || !(error instanceof Refusal && deniesSession(error))) return false;
    // An error under the request's own id may come from the tool, which has then run.
    return requestId === undefined || error.body.id !== requestId || isSdkSessionError(error.body.error);
  }

  /** Keeps the GET stream open, with back-off, unless the server has none. */
  listen(onExpiry: () => void): void {
    let lastEventId: string | undefined;
    let hasOpened = false;
    let isFirstTry = true;
    const listener = this.#transport(async (url, init = {}) => {
      try {
        return await this.#link.fetch(url, init, undefined, async (response) => {
          if (!isEventStream(response)) {
            response.destroy();
            return noStream();
          }
          hasOpened = true;
          const events = new EventStreamReader(this.#link.receiver, this.#link.maxBytes);
          await this.#link.read(response, events);
          lastEventId = events.lastEventId ?? lastEventId;
          return resumptionPoint(lastEventId);
        });
      } catch (error) {
        if (init.signal?.aborted || isFinal(error)) {
          // Where the stream never opened, a 404 only means that there is no route for GET.
          if (hasOpened && this.hasExpired(error)) onExpiry();
          return noStream();
        }
        // The SDK backs off from a failure only once it has seen a stream.
        if (isFirstTry) return resumptionPoint(undefined);
        throw error;
      } finally {
        isFirstTry = false;
      }
    });
    this.#listener = listener;
    listener.resumeStream("").catch(() => {});
  }

  stopListening(): void {
    void this.#listener?.close();
  }

  /** Tells the server that it can forget the session. */
  async terminate(signal: AbortSignal): Promise<void> {
    const transport = this.#transport((url, init) =>
      this.#link.fetch(url, { ...init, signal }, undefined, async (response) => {
        response.destroy();
        return accepted();
      }),
    );
    await transport.terminateSession().catch(() => {});
  }

  #transport(fetch: (url: string | URL, init?: RequestInit) => Promise<Response>): StreamableHTTPClientTransport {
    const transport = new StreamableHTTPClientTransport(this.#link.endpoint.url, {
      sessionId: this.#id,
      requestInit: { headers: this.#headers },
      reconnectionOptions: BACK_OFF,
      fetch,
    });
    void transport.start();
    return transport;
  }
}

/** On this answer the SDK stops trying. */
function noStream(): Response {
  return new Response(null, { status: 405 });
}

function isSdkSessionError(error: RpcError | undefined): boolean {
  if (error?.code !== -32000 && error?.code !== -32001) return false;
  return /^session not found|no valid session id|server not initialized/i.test(error.message);
}

function isFinal(error: unknown): boolean {
  return error instanceof Refusal && error.status < 500 && !PASSING_STATUSES.includes(error.status);
}
