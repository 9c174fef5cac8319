import type { OutgoingHttpHeaders, ServerResponse } from "node:http";
import type { Message, Response } from "../wire/message.js";
import { encode, writePieces } from "../wire/verbatim.js";
import { LIMITS } from "./limits.js";

const TAKES_EVENTS = /text\/event-stream|\*\/\*/i;
const STREAM_HEADERS = { "content-type": "text/event-stream", "cache-control": "no-cache", "x-accel-buffering": "no" };

/**
 * The response to one HTTP request. It is plain JSON, unless something has to go ahead of the answer or the answer is
 * slow: then it becomes an event stream. Nobody ever waits for its reader, who is cut off on falling too far behind.
 */
export class Responder {
  readonly #response: ServerResponse;
  readonly #takesEvents: boolean;

  constructor(response: ServerResponse) {
    this.#response = response;
    this.#takesEvents = TAKES_EVENTS.test(response.req.headers.accept ?? "*/*");
    const keepAlive = setInterval(() => this.#keepAlive(), LIMITS.keepAliveMs);
    this.onClose(() => clearInterval(keepAlive));
  }

  get canStream(): boolean {
    return this.#takesEvents && this.#isOpen;
  }

  get #isOpen(): boolean {
    return !this.#response.writableEnded && !this.#response.destroyed;
  }

  /** Called when the response has been sent, or the client has gone. */
  onClose(listener: () => void): void {
    if (this.#response.closed) queueMicrotask(listener);
    else this.#response.on("close", listener);
  }

  setHeader(name: string, value: string): void {
    this.#response.setHeader(name, value);
  }

  openStream(): void {
    if (!this.#response.headersSent) this.#response.writeHead(200, STREAM_HEADERS).flushHeaders();
  }

  send(message: Message): void {
    if (!this.canStream) return;
    if (this.#response.writableLength > LIMITS.unreadBytes) return void this.#response.destroy();
    this.openStream();
    this.#writeEvent(message);
  }

  /** `status` and `headers` count only if no stream has begun. */
  end(answer?: Response | readonly Response[], status = 200, headers?: OutgoingHttpHeaders): void {
    if (!this.#isOpen) return;
    const response = this.#response;
    if (response.socket?.timeout === 0) response.setTimeout(LIMITS.stalledMs);
    if (response.headersSent) {
      if (answer) this.#writeEvent(answer);
      return void response.end();
    }
    const pieces = answer ? encode(answer) : [];
    const length = pieces.reduce((sum, piece) => sum + Buffer.byteLength(piece), 0);
    const type = answer && { "content-type": "application/json" };
    response.writeHead(status, { "content-length": length, ...type, ...headers });
    for (const piece of pieces.slice(0, -1)) response.write(piece);
    response.end(pieces.at(-1));
  }

  #writeEvent(payload: Message | readonly Response[]): void {
    writePieces(this.#response, "event: message\ndata: ", encode(payload), "\n\n");
  }

  #keepAlive(): void {
    if (!this.#isOpen || this.#response.writableLength > 0 || !this.#response.req.complete) return;
    // A client that takes only JSON can be sent nothing meanwhile, so a slow call must not look like a stall.
    if (!this.#takesEvents) return void this.#response.setTimeout(0);
    this.openStream();
    this.#response.write(":\n\n");
  }
}
