import { MessageReader } from "../../wire/framing.js";
import type { Sliced } from "../../wire/slices.js";
import type { Receiver } from "../../wire/transport.js";

/** Receives the events that are not messages. */
type OtherEvent = (type: string, data: string) => void;

const [CR, LF] = [0x0d, 0x0a];
/** Joins the lines of one event. JSON takes a CR as white space, while a LF would end the message. */
const JSON_SPACE = Buffer.of(CR);
const MAX_FIELD_BYTES = 4096;
// Lines are decoded as Latin-1, where a byte order mark is three characters.
const FIELD = /^(?:\xEF\xBB\xBF)?(data|event|id|retry): ?/;

/**
 * Reads Server-Sent Events. Their data goes to the reader that a child's output goes to, so the limits are the same,
 * and an event that is too long fails its own call without ending a stream that other calls share.
 */
export class EventStreamReader {
  lastEventId: string | undefined;
  retryMs: number | undefined;
  readonly #messages: MessageReader;
  readonly #otherEvent: OtherEvent | undefined;
  /** The start of the current line. */
  #line = "";
  #afterCr = false;
  #event: Record<string, string> = {};

  constructor(receiver: Receiver, maxBytes: () => number, otherEvent?: OtherEvent) {
    this.#otherEvent = otherEvent;
    this.#messages = new MessageReader(
      {
        message: (message) => this.#isMessage() && receiver.message(message),
        unreadable: (input) => this.#isMessage() && receiver.unreadable(input),
      },
      maxBytes,
    );
  }

  *read(chunk: Buffer): Sliced {
    for (let start = 0; start < chunk.length; ) {
      const completesCrLf = this.#afterCr && chunk[start] === LF;
      const end = findLineEnd(chunk, start);
      this.#afterCr = chunk[end] === CR;
      yield* this.#addToLine(chunk.subarray(start, end));
      if (end < chunk.length && !completesCrLf) yield* this.#endLine();
      start = end + 1;
    }
  }

  *#addToLine(piece: Buffer): Sliced {
    const known = this.#line.length;
    if (known < MAX_FIELD_BYTES) this.#line += piece.toString("latin1", 0, MAX_FIELD_BYTES - known);
    const field = FIELD.exec(this.#line);
    if (field?.[1] !== "data") return;
    if (known < field[0].length && "data" in this.#event) yield* this.#messages.read(JSON_SPACE);
    yield* this.#messages.read(piece.subarray(Math.max(0, field[0].length - known)));
  }

  *#endLine(): Sliced {
    const line = this.#line;
    this.#line = "";
    const field = FIELD.exec(line);
    if (field) this.#event[field[1] as string] = line.slice(field[0].length);
    else if (line === "") yield* this.#dispatch();
    // Unlike an id, this counts even if its event is never completed.
    if (field?.[1] === "retry" && /^\d+$/.test(this.#event.retry ?? "")) this.retryMs = Number(this.#event.retry);
  }

  *#dispatch(): Sliced {
    const { id, event = "", data = "" } = this.#event;
    if (id !== undefined) this.lastEventId = id || undefined;
    yield* this.#messages.finishLine();
    if (!this.#isMessage()) this.#otherEvent?.(event, Buffer.from(data, "latin1").toString());
    this.#event = {};
  }

  #isMessage(): boolean {
    return (this.#event.event || "message") === "message";
  }
}

/** Gives the chunk's length if the line goes on. */
function findLineEnd(chunk: Buffer, start: number): number {
  const lf = chunk.indexOf(LF, start);
  const end = lf === -1 ? chunk.length : lf;
  const cr = chunk.subarray(start, end).indexOf(CR);
  return cr === -1 ? end : start + cr;
}
