import type { Readable, Writable } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import { MessageReader } from "./framing.js";
import { ErrorCode, failure, type Message, type Response } from "./message.js";
import { inTurns, type Sliced } from "./slices.js";
import type { Transport, TransportEvents } from "./transport.js";
import { encode, writePieces } from "./verbatim.js";

/** Past this much unsent output, whoever feeds the stream is asked to wait. */
const BACKLOG_BYTES = 1024 * 1024;
/** Past this much, the other side has stopped reading, and further messages are not kept for it. */
const STALLED_BYTES = 128 * 1024 * 1024;

export interface Streams {
  readonly input: Readable;
  readonly output: Writable;
  close(): Promise<void>;
}

/** Newline-delimited JSON-RPC over a pair of streams. Their owner decides when the connection has closed. */
export class StreamTransport implements Transport {
  readonly close: () => Promise<void>;
  readonly #input: Readable;
  readonly #output: Writable;
  readonly #events: TransportEvents;
  /** What the input is paused for. */
  readonly #pauses = new Set<Promise<void>>();
  /** Set while input is being read over several turns. */
  #reading: Promise<void> | undefined;
  #drained: Promise<void> | undefined;

  constructor({ input, output, close }: Streams, events: TransportEvents, maxBytes: () => number) {
    this.close = close;
    this.#input = input;
    this.#output = output;
    this.#events = events;
    const reader = new MessageReader(events, maxBytes);
    input.on("data", (chunk: Buffer) => this.#read(reader.read(chunk)));
    input.on("end", () => this.#read(reader.finishLine()));
  }

  /** Set while input may be waiting to be read. */
  get pause(): Promise<unknown> | undefined {
    return this.#pauses.size > 0 ? Promise.all(this.#pauses) : undefined;
  }

  send(message: Message): void {
    if (this.#output.writableLength < STALLED_BYTES) {
      writePieces(this.#output, "", encode(message), "\n");
    } else if ("method" in message && "id" in message) {
      const reply = failure(ErrorCode.internal, "The request was not sent, because its receiver has stopped reading.");
      this.#events.message({ jsonrpc: "2.0", id: message.id, ...reply });
    }
  }

  sendBatch(responses: readonly Response[]): void {
    if (this.#output.writableLength < STALLED_BYTES) writePieces(this.#output, "", encode(responses), "\n");
  }

  backlog(): Promise<void> | undefined {
    if (this.#output.writableLength < BACKLOG_BYTES) return undefined;
    this.#drained ??= new Promise((resolve) => {
      // An empty write completes after those before it, and also if the stream breaks.
      this.#output.write("", () => {
        this.#drained = undefined;
        resolve();
      });
    });
    return this.#drained;
  }

  pauseUntil(ready: Promise<void>): void {
    if (this.#pauses.has(ready)) return;
    this.#pauses.add(ready);
    this.#input.pause();
    void ready.then(() => {
      this.#pauses.delete(ready);
      if (this.#pauses.size === 0) this.#input.resume();
    });
  }

  /** Most input takes one turn. A paused stream can still end, or be resumed by its owner, so the rest is queued. */
  #read(work: Sliced): void {
    if (!this.#reading && work.next().done) return;
    const reading = (this.#reading ?? nextTurn()).then(async () => {
      await inTurns(work);
      if (this.#reading === reading) this.#reading = undefined;
    });
    this.#reading = reading;
    this.pauseUntil(reading);
  }
}
