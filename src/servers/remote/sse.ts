import type { IncomingMessage } from "node:http";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { stringifyJson } from "../../wire/json.js";
import type { Message } from "../../wire/message.js";
import { settlesWithin } from "../../wire/wait.js";
import type { Channel } from "./channel.js";
import { EventStreamReader } from "./event-stream.js";
import { accepted } from "./exchange.js";
import { deniesSession, Refusal, RemoteFailure } from "./failure.js";
import { isEventStream } from "./http.js";
import type { Link } from "./link.js";

// A server of the newer transport may open a stream too, but never names an address on it.
const OPEN_MS = 10_000;

/** The older HTTP+SSE transport. Every reply comes on one stream, and the session ends with that stream. */
export class SseChannel implements Channel {
  readonly #link: Link;
  readonly #onLost: (error: unknown) => void;
  readonly #sdk: SSEClientTransport;
  /** The SDK reports a failure to connect in its own words, and without the status. */
  #failure: unknown;
  #isClosed = false;

  constructor(link: Link, onLost: (error: unknown) => void) {
    this.#link = link;
    this.#onLost = onLost;
    this.#sdk = new SSEClientTransport(link.endpoint.url, {
      fetch: (url, init = {}) => (init.body ? this.#fetchPost(url, init) : this.#fetchStream(url, init)),
    });
  }

  /** Settles once the server has said where to post. */
  async open(): Promise<void> {
    const hasOpened = await settlesWithin(this.#sdk.start(), OPEN_MS).catch(() => false);
    if (hasOpened) return;
    await this.close();
    throw this.#failure ?? new RemoteFailure("did not name an address on its own origin to post messages to");
  }

  async post(message: Message): Promise<undefined> {
    try {
      // The text travels through the SDK in a stand-in, and `#fetchPost` takes it out.
      await this.#sdk.send({ jsonrpc: "2.0", method: "", params: { text: stringifyJson(message) } });
    } catch (error) {
      if (error instanceof Refusal && deniesSession(error)) this.#onLost(new RemoteFailure("ended the session"));
      throw error;
    }
  }

  close(): Promise<void> {
    this.#isClosed = true;
    return this.#sdk.close();
  }

  #fetchPost(url: string | URL, init: RequestInit): Promise<Response> {
    return this.#link.fetch(url, init, JSON.parse(init.body as string).params.text, async (response) => {
      response.resume();
      return accepted();
    });
  }

  async #fetchStream(url: string | URL, init: RequestInit): Promise<Response> {
    try {
      return await this.#link.fetch(url, init, undefined, async (response) => this.#divert(response));
    } catch (error) {
      this.#failure = error;
      throw error;
    }
  }

  /** The SDK is shown the `endpoint` event and nothing else. */
  #divert(response: IncomingMessage): Response {
    if (!isEventStream(response)) {
      response.destroy();
      throw new RemoteFailure("did not answer with an event stream. Check its url");
    }
    const shown = new ReadableStream({
      start: (stream) => {
        const events = new EventStreamReader(this.#link.receiver, this.#link.maxBytes, (type, data) => {
          if (type === "endpoint") stream.enqueue(Buffer.from(`event: endpoint\ndata: ${data}\n\n`, "latin1"));
        });
        void this.#link.read(response, events).then(() => {
          if (!this.#isClosed) this.#onLost(new RemoteFailure("closed its event stream"));
        });
      },
    });
    return new Response(shown, { headers: { "content-type": "text/event-stream" } });
  }
}
