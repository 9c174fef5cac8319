import { withoutLastWord } from "../util/last-word.js";
import { EnvelopeScanner } from "./envelope.js";
import { layoutOf, parseJson, stringifyJson } from "./json.js";
import { asMessage, type Message } from "./message.js";
import type { Receiver, Unreadable } from "./transport.js";
import { keepResultBytes } from "./verbatim.js";

const NEWLINE = 0x0a;
const EXCERPT_BYTES = 4096;
const MAX_BATCH_MEMBERS = 1000;
const NOT_JSON_RPC = "is not JSON-RPC 2.0";

/** Turns chunks of bytes into messages, one a line. Time is linear in the input, and memory is capped by `maxBytes`. */
export class MessageReader {
  readonly #receiver: Receiver;
  readonly #maxBytes: () => number;
  #pieces: Buffer[] = [];
  #size = 0;
  /** Set once the current line is too long to keep. */
  #overflow: EnvelopeScanner | undefined;

  constructor(receiver: Receiver, maxBytes: () => number) {
    this.#receiver = receiver;
    this.#maxBytes = maxBytes;
  }

  push(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      this.#collect(chunk.subarray(start, end));
      this.endLine();
      start = end + 1;
      if (start === chunk.length) return;
    }
    this.#collect(chunk.subarray(start));
  }

  /** Also called at the end of input, where a last line may lack its newline. */
  endLine(): void {
    const [pieces, size, overflow] = [this.#pieces, this.#size, this.#overflow];
    this.#pieces = [];
    this.#size = 0;
    this.#overflow = undefined;
    if (overflow) {
      const reason = `is ${size} bytes long, over the limit of ${this.#maxBytes()} (limits.max_message_bytes)`;
      this.#receiver.unreadable({ reason, excerpt: "", ...overflow.identify() });
    } else {
      this.#read(pieces.length === 1 ? (pieces[0] as Buffer) : Buffer.concat(pieces, size));
    }
  }

  #collect(piece: Buffer): void {
    this.#size += piece.length;
    this.#pieces.push(piece);
    if (this.#size <= this.#maxBytes() && !this.#overflow) return;
    this.#overflow ??= new EnvelopeScanner();
    for (const held of this.#pieces.splice(0)) this.#overflow.add(held);
  }

  #read(line: Buffer): void {
    // Whole lines are decoded, so a character split across chunks survives. Trimming drops a BOM and a CR.
    const text = line.toString().trim();
    if (text === "") return;
    let value: unknown;
    try {
      const layout = layoutOf(text);
      value = parseJson(text, layout);
      keepResultBytes(value, line, text, layout);
    } catch (error) {
      const isGarbled = !(error instanceof RangeError);
      this.#receiver.unreadable(unreadable(line, isGarbled ? "is not JSON" : error.message, isGarbled));
      return;
    }
    if (Array.isArray(value) && value.some(asMessage)) this.#readBatch(value, line);
    else this.#deliver(asMessage(value) ?? unreadable(line, NOT_JSON_RPC));
  }

  #readBatch(values: readonly unknown[], line: Buffer): void {
    if (values.length > MAX_BATCH_MEMBERS) {
      this.#deliver({ reason: `is a batch of more than ${MAX_BATCH_MEMBERS} messages`, excerpt: excerptOf(line) });
      return;
    }
    const members = values.map(
      (value) => asMessage(value) ?? unreadable(Buffer.from(stringifyJson(value)), NOT_JSON_RPC),
    );
    if (this.#receiver.batch) this.#receiver.batch(members);
    else for (const member of members) this.#deliver(member);
  }

  #deliver(input: Message | Unreadable): void {
    if ("jsonrpc" in input) this.#receiver.message(input);
    else this.#receiver.unreadable(input);
  }
}

function unreadable(line: Buffer, reason: string, isGarbled = false): Unreadable {
  const envelope = new EnvelopeScanner();
  envelope.add(line);
  return { reason, isGarbled, excerpt: excerptOf(line), ...envelope.identify() };
}

function excerptOf(line: Buffer): string {
  const excerpt = line.toString("utf8", 0, EXCERPT_BYTES);
  return line.length > EXCERPT_BYTES ? withoutLastWord(excerpt) : excerpt;
}
