import type { IncomingMessage } from "node:http";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { Cancellation } from "../../wire/cancellation.js";
import { stringifyJson } from "../../wire/json.js";
import type { Message, Reply, Request } from "../../wire/message.js";
import { bodyReader, EventStreamReader, type Receiver } from "./event-stream.js";
import { asFailure, RemoteFailure } from "./failure.js";
import { isEventStream } from "./http.js";
import type { Link } from "./link.js";

interface ExchangeOptions {
  readonly headers: Readonly<Record<string, string>>;
  readonly cancellation: Cancellation;
}

export interface Outcome {
  /** Absent if the message was not a request, or was cancelled. */
  readonly reply?: Reply;
  readonly sessionId?: string | undefined;
}

const RESUME_MS = 100;
const LONGEST_RETRY_MS = 60_000;
// Each break gets one try at resuming, because a call should not wait on a server that is gone.
const RESUME_ONCE = {
  maxRetries: 1,
  initialReconnectionDelay: RESUME_MS,
  maxReconnectionDelay: RESUME_MS,
  reconnectionDelayGrowFactor: 1,
};
// A server should end a stream after its reply, and a stream left to end keeps its connection for the next call.
const LINGER_MS = 1000;
const CUT_SHORT = "closed the connection before it answered";

/**
 * Posts one message and waits for its reply. It has an SDK transport to itself, which is how one call can have its
 * own headers, fail or be cancelled while the others go on.
 */
export function exchange(link: Link, message: Message, options: ExchangeOptions): Promise<Outcome> {
  return new Promise((resolve, reject) => new Exchange(link, message, resolve, reject).start(options));
}

export function isRequest(message: Message): message is Request {
  return "method" in message && "id" in message;
}

/** All that the SDK needs of an event stream that has ended, to pick it up again. */
export function resumptionPoint(lastEventId: string | undefined, retryMs?: number): Response {
  const fields = [lastEventId && `id: ${lastEventId}`, retryMs && `retry: ${retryMs}`, "data:"].filter(Boolean);
  return new Response(`${fields.join("\n")}\n\n`, { headers: { "content-type": "text/event-stream" } });
}

/** Leaves the SDK nothing more to do. */
export function accepted(): Response {
  return new Response(null, { status: 202 });
}

class Exchange {
  #sessionId: string | undefined;
  #lastEventId: string | undefined;
  #retryMs: number | undefined;
  #isSettled = false;

  constructor(
    private readonly link: Link,
    private readonly message: Message,
    private readonly resolve: (outcome: Outcome) => void,
    private readonly reject: (error: Error) => void,
  ) {}

  start({ headers, cancellation }: ExchangeOptions): void {
    const { link, message } = this;
    const body = stringifyJson(message);
    const sdk = new StreamableHTTPClientTransport(link.endpoint.url, {
      requestInit: { headers },
      reconnectionOptions: RESUME_ONCE,
      fetch: (url, init = {}) =>
        link.fetch(url, init, init.body ? body : undefined, (response) => this.#read(response)),
    });
    sdk.onerror = (error) => {
      void sdk.close();
      // Once the server has taken the request, no refusal may be mistaken for one that allows sending it again.
      const wasResuming = this.#lastEventId !== undefined && error.message !== CUT_SHORT;
      this.reject(wasResuming ? new RemoteFailure(`${CUT_SHORT}, and then ${asFailure(error).message}`) : error);
    };
    void sdk.start();
    // A stand-in, since `fetch` above supplies the body. Failures reach `onerror` too.
    sdk.send({ jsonrpc: "2.0", id: 0, method: "" }).catch(() => {});
    cancellation.onCancel(() => {
      this.resolve({});
      void sdk.close();
    });
  }

  async #read(response: IncomingMessage): Promise<Response> {
    this.#sessionId ??= response.headers["mcp-session-id"] as string | undefined;
    if (!isRequest(this.message)) this.#settle(response.resume(), {});
    else if (isEventStream(response)) return this.#readEvents(response, this.#receiverFor(this.message, response));
    else await this.#readBody(response, this.#receiverFor(this.message, response));
    return accepted();
  }

  async #readEvents(response: IncomingMessage, receiver: Receiver): Promise<Response> {
    const events = new EventStreamReader(receiver, this.link.maxBytes);
    const endedCleanly = await this.link.read(response, events);
    if (this.#isSettled) return accepted();
    this.#retryMs = events.retryMs ?? this.#retryMs;
    // A server that closes its streams on purpose sets `retry`. Any other is resumed only while it has news.
    const retryMs = endedCleanly ? this.#retryMs : undefined;
    const hasNews = events.lastEventId !== undefined && events.lastEventId !== this.#lastEventId;
    if (hasNews) this.#lastEventId = events.lastEventId;
    else if (retryMs === undefined || this.#lastEventId === undefined) throw new RemoteFailure(CUT_SHORT);
    return resumptionPoint(this.#lastEventId, Math.min(retryMs || RESUME_MS, LONGEST_RETRY_MS));
  }

  async #readBody(response: IncomingMessage, receiver: Receiver): Promise<void> {
    let problem = "is empty or answers another request";
    const unreadable: Receiver["unreadable"] = ({ reason }) => {
      problem = reason;
    };
    const body = bodyReader({ message: receiver.message, unreadable }, this.link.maxBytes);
    if (!(await this.link.read(response, body))) throw new RemoteFailure(CUT_SHORT);
    body.endLine();
    if (!this.#isSettled) throw new RemoteFailure(`sent a reply that ${problem}`);
  }

  /** Keeps the reply to `request`, and passes on everything else. */
  #receiverFor({ id }: Request, response: IncomingMessage): Receiver {
    return {
      message: (message) => {
        if ("method" in message || (message.id !== id && message.id !== null)) {
          return this.link.receiver.message(message);
        }
        this.#settle(response, { reply: "error" in message ? { error: message.error } : { result: message.result } });
      },
      unreadable: (input) => {
        if (input.id !== id || input.isRequest) return this.link.receiver.unreadable(input);
        this.reject(new RemoteFailure(`sent a reply that ${input.reason}`));
        this.#settle(response, {});
      },
    };
  }

  #settle(response: IncomingMessage, outcome: Outcome): void {
    this.#isSettled = true;
    this.resolve({ ...outcome, sessionId: this.#sessionId });
    if (!response.complete) setTimeout(() => response.complete || response.destroy(), LINGER_MS).unref();
  }
}
