import { withoutLastWord } from "../util/last-word.js";
import { EnvelopeScanner } from "./envelope.js";
import { MAX_VALUES, stringifyJson } from "./json.js";
import { asMessage, type Message } from "./message.js";
import { parseLine } from "./parse-line.js";
import { atOnce, BYTES_PER_TURN, joined, type Sliced } from "./slices.js";
import type { Receiver, Unreadable } from "./transport.js";

const [NEWLINE, TAB] = [0x0a, 0x09];
const EXCERPT_BYTES = 4096;
const MAX_BATCH_MEMBERS = 1000;
/** Raising the limit on bytes raises that on values. */
const BYTES_PER_VALUE = 64;
const LINES_PER_TURN = 16;
/** Node reads this much at a time, and after a full read goes on with the same stream. */
const FULL_CHUNK = 64 * 1024;
const NOT_JSON_RPC = "is not JSON-RPC 2.0";

/** Turns chunks of bytes into messages, one a line. Time is linear in the input, and memory is capped by `maxBytes`. */
export class MessageReader {
  readonly #receiver: Receiver;
  readonly #maxBytes: () => number;
  readonly #pieces: Buffer[] = [];
  #size = 0;
  /** Set once the current line is too long to keep. */
  #overflow: EnvelopeScanner | undefined;

  constructor(receiver: Receiver, maxBytes: () => number) {
    this.#receiver = receiver;
    this.#maxBytes = maxBytes;
  }

  /** Must finish before the next chunk is read. */
  *read(chunk: Buffer): Sliced {
    let lines = 0;
    for (let start = 0; start < chunk.length; ) {
      const newline = chunk.indexOf(NEWLINE, start);
      const end = newline === -1 ? chunk.length : newline;
      this.#pieces.push(chunk.subarray(start, end));
      this.#size += end - start;
      start = end + 1;
      if (this.#overflow || this.#size > this.#maxBytes()) {
        this.#overflow = yield* scanEnvelope(this.#pieces.splice(0), this.#overflow);
      }
      if (newline === -1) break;
      yield* this.finishLine();
      if (++lines % LINES_PER_TURN === 0) yield;
    }
    if (lines > 0 && chunk.length >= FULL_CHUNK) yield;
  }

  /** Also called at the end of input, where a last line may lack its newline. */
  *finishLine(): Sliced {
    const size = this.#size;
    const overflow = this.#overflow;
    this.#size = 0;
    this.#overflow = undefined;
    if (overflow) {
      const reason = `is ${size} bytes long, over the limit of ${this.#maxBytes()} (limits.max_message_bytes)`;
      this.#receiver.unreadable({ reason, excerpt: "", ...overflow.identify() });
      return;
    }
    const pieces = this.#pieces.splice(0);
    const line = pieces.length === 1 ? (pieces[0] as Buffer) : yield* joined(pieces);
    let value: unknown;
    try {
      value = yield* parseLine(line, Math.max(MAX_VALUES, Math.floor(this.#maxBytes() / BYTES_PER_VALUE)));
    } catch (error) {
      const isGarbled = !(error instanceof RangeError);
      this.#deliver(yield* unreadable(line, isGarbled ? "is not JSON" : error.message, isGarbled));
      return;
    }
    if (value === undefined) return;
    if (size > BYTES_PER_TURN) yield;
    if (Array.isArray(value) && value.some(asMessage)) this.#readBatch(value, line);
    else this.#deliver(asMessage(value) ?? (yield* unreadable(line, NOT_JSON_RPC)));
  }

  #readBatch(values: readonly unknown[], line: Buffer): void {
    if (values.length > MAX_BATCH_MEMBERS) {
      this.#deliver({ reason: `is a batch of more than ${MAX_BATCH_MEMBERS} messages`, excerpt: excerptOf(line) });
      return;
    }
    const members = values.map(
      (value) => asMessage(value) ?? atOnce(unreadable(Buffer.from(stringifyJson(value)), NOT_JSON_RPC)),
    );
    if (this.#receiver.batch) this.#receiver.batch(members);
    else for (const member of members) this.#deliver(member);
  }

  #deliver(input: Message | Unreadable): void {
    if ("jsonrpc" in input) this.#receiver.message(input);
    else this.#receiver.unreadable(input);
  }
}

/** Reads an HTTP body, which is one message however many lines it has. */
export class BodyMessageReader extends MessageReader {
  override read(chunk: Buffer): Sliced {
    // To JSON a tab is the same as a line break.
    for (let at = chunk.indexOf(NEWLINE); at !== -1; at = chunk.indexOf(NEWLINE, at)) chunk[at] = TAB;
    return super.read(chunk);
  }
}

function* unreadable(line: Buffer, reason: string, isGarbled = false): Sliced<Unreadable> {
  const envelope = yield* scanEnvelope([line]);
  return { reason, isGarbled, excerpt: excerptOf(line), ...envelope.identify() };
}

function* scanEnvelope(pieces: readonly Buffer[], envelope = new EnvelopeScanner()): Sliced<EnvelopeScanner> {
  let scanned = 0;
  for (const piece of pieces) {
    for (let at = 0; at < piece.length; at += FULL_CHUNK) {
      envelope.add(piece.subarray(at, at + FULL_CHUNK));
      if (++scanned % (BYTES_PER_TURN / FULL_CHUNK) === 0) yield;
    }
  }
  return envelope;
}

function excerptOf(line: Buffer): string {
  const excerpt = line.toString("utf8", 0, EXCERPT_BYTES);
  return line.length > EXCERPT_BYTES ? withoutLastWord(excerpt) : excerpt;
}
