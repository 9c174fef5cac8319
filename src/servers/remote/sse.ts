import type { Cancellation } from "../../wire/cancellation.js";
import type { Message } from "../../wire/message.js";
import { settlesWithin } from "../../wire/wait.js";
import type { Channel } from "./channel.js";
import type { HttpClient } from "./client.js";
import { EventStreamReader } from "./event-stream.js";
import { deniesSession, HttpError, RemoteFailure } from "./failure.js";
import { isEventStream } from "./http.js";

// A Streamable HTTP server may open a stream too, but never sends an `endpoint` event on it.
const OPEN_MS = 10_000;

/** The older HTTP+SSE transport. Every reply comes on one stream, and the session ends with that stream. */
export class SseChannel implements Channel {
  readonly #http: HttpClient;
  readonly #onLost: (error: unknown) => void;
  readonly #stream = new AbortController();
  #postUrl: URL | undefined;

  constructor(http: HttpClient, onLost: (error: unknown) => void) {
    this.#http = http;
    this.#onLost = onLost;
  }

  /** Settles once the server has said where to post. */
  async open(): Promise<void> {
    await settlesWithin(new Promise<void>((resolve, reject) => this.#listen(resolve).then(resolve, reject)), OPEN_MS);
    if (this.#postUrl) return;
    await this.close();
    throw new RemoteFailure("did not name an address on its own origin to post messages to");
  }

  async post(message: Message, cancellation: Cancellation): Promise<undefined> {
    try {
      (await this.#http.post(message, {}, cancellation.toSignal(), this.#postUrl)).resume();
    } catch (error) {
      if (error instanceof HttpError && deniesSession(error)) this.#onLost(new RemoteFailure("ended the session"));
      throw error;
    }
  }

  async close(): Promise<void> {
    this.#stream.abort();
  }

  async #listen(onEndpoint: () => void): Promise<void> {
    const http = this.#http;
    const { signal } = this.#stream;
    const response = await http.getEvents({}, signal);
    if (!isEventStream(response)) {
      response.destroy();
      throw new RemoteFailure("did not answer with an event stream. Check its url");
    }
    const events = new EventStreamReader(http.receiver, http.maxBytes, (type, data) => {
      if (type !== "endpoint") return;
      this.#postUrl = withinOrigin(data, http.endpoint.url) ?? this.#postUrl;
      onEndpoint();
    });
    await http.read(response, events);
    if (!signal.aborted) this.#onLost(new RemoteFailure("closed its event stream"));
  }
}

/** The configured headers go with every POST, so they must not be led to another origin. */
function withinOrigin(address: string, base: URL): URL | undefined {
  const url = URL.canParse(address, base.href) ? new URL(address, base) : undefined;
  return url?.origin === base.origin ? url : undefined;
}
