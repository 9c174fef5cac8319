import { settlesWithin } from "../../util/time.js";
import type { Cancellation } from "../../wire/cancellation.js";
import { isRequest, type Message, type Reply, type Request, type RequestId } from "../../wire/message.js";
import type { Receiver } from "../../wire/transport.js";
import type { HttpClient } from "./client.js";
import { EventStreamReader } from "./event-stream.js";
import { CUT_SHORT, deniesSession, RemoteFailure } from "./failure.js";
import { isEventStream } from "./http.js";
import { reconnectDelay } from "./retry.js";
import type { HttpSession } from "./session.js";

// A Streamable HTTP server may open a stream too, but never sends an `endpoint` event on it.
const OPEN_MS = 10_000;

/** The older HTTP+SSE transport. Every reply comes on one stream, and the session ends with that stream. */
export class SseSession implements HttpSession {
  readonly #http: HttpClient;
  readonly #onLost: (error: unknown) => void;
  readonly #stream = new AbortController();
  /** Takes the reply to the request of that id, or the reason that none will come. */
  readonly #waiting = new Map<unknown, (outcome: Reply | string) => void>();
  #postUrl: URL | undefined;
  #initializeId: RequestId | undefined;

  constructor(http: HttpClient, onLost: (error: unknown) => void) {
    this.#http = http;
    this.#onLost = onLost;
  }

  async initialize(request: Request, cancellation: Cancellation): Promise<Reply | undefined> {
    cancellation.onCancel(() => this.stopListening());
    await settlesWithin(new Promise<void>((resolve, reject) => this.#read(resolve).then(resolve, reject)), OPEN_MS);
    if (!this.#postUrl) {
      this.stopListening();
      throw new RemoteFailure("did not name an address on its own origin to post messages to");
    }
    this.#initializeId = request.id;
    return this.post(request, cancellation);
  }

  async post(message: Message, cancellation: Cancellation): Promise<Reply | undefined> {
    if (!isRequest(message)) return this.#send(message, cancellation);
    // The reply may come before the POST is acknowledged.
    const answered = new Promise<Reply | string>((settle) => {
      this.#waiting.set(message.id, settle);
      cancellation.onCancel(settle);
    });
    try {
      await this.#send(message, cancellation);
      const outcome = await answered;
      if (typeof outcome === "string") throw new RemoteFailure(outcome);
      return outcome;
    } finally {
      this.#waiting.delete(message.id);
    }
  }

  hasExpired(error: unknown, requestId?: RequestId): boolean {
    return deniesSession(error, requestId);
  }

  stopListening(): void {
    this.#stream.abort();
    for (const settle of this.#waiting.values()) settle(CUT_SHORT);
  }

  async #send(message: Message, cancellation: Cancellation): Promise<undefined> {
    (await this.#http.post(message, {}, cancellation.toSignal(), this.#postUrl)).resume();
  }

  async #read(onEndpoint: () => void): Promise<void> {
    const http = this.#http;
    const { signal } = this.#stream;
    const response = await http.getEvents({}, signal);
    if (!isEventStream(response)) {
      response.destroy();
      throw new RemoteFailure("did not answer with an event stream. Check its url");
    }
    const events = new EventStreamReader(this.#receiver, http.maxBytes, (type, data) => {
      if (type !== "endpoint") return;
      this.#postUrl = withinOrigin(data, http.endpoint.url) ?? this.#postUrl;
      onEndpoint();
    });
    await http.read(response, events);
    if (signal.aborted || !this.#postUrl) return;
    const { retryMs } = events;
    this.#onLost(new RemoteFailure("closed its event stream", retryMs && reconnectDelay(retryMs)));
  }

  readonly #receiver: Receiver = {
    message: (message) => {
      const settle = "method" in message ? undefined : this.#waiting.get(message.id ?? this.#initializeId);
      if ("method" in message || !settle) this.#http.receiver.message(message);
      else settle("error" in message ? { error: message.error } : { result: message.result });
    },
    unreadable: (input) => {
      const settle = input.isRequest ? undefined : this.#waiting.get(input.id);
      if (settle) settle(`sent a reply that ${input.reason}`);
      else this.#http.receiver.unreadable(input);
    },
  };
}

/** The configured headers go with every POST, so they must not be led to another origin. */
function withinOrigin(address: string, base: URL): URL | undefined {
  const url = URL.canParse(address, base.href) ? new URL(address, base) : undefined;
  return url?.origin === base.origin ? url : undefined;
}
