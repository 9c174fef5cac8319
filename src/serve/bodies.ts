import type { IncomingMessage } from "node:http";
import { BodyMessageReader } from "../wire/framing.js";
import { ErrorCode, type Message } from "../wire/message.js";
import { inTurns } from "../wire/slices.js";
import type { Unreadable } from "../wire/transport.js";
import { LIMITS } from "./limits.js";
import { busy, Refusal } from "./refusal.js";

const JSON_TYPE = /^application\/json\s*(?:;|$)/i;

type Input = Message | Unreadable;

/** What one POST carries. An array is a batch. */
export type Posted = Message | Message[];

/** Reads the bodies of POSTs, within a limit for each and one for all. */
export class BodyReader {
  readonly #token: string;
  readonly #maxBytes: () => number;
  #arrivingBytes = 0;

  constructor(token: string, maxBytes: () => number) {
    this.#token = token;
    this.#maxBytes = maxBytes;
  }

  /** Rejects with a `Refusal`. */
  async read(request: IncomingMessage): Promise<Posted> {
    if (!JSON_TYPE.test(request.headers["content-type"] ?? "")) {
      throw new Refusal(415, "The Content-Type must be application/json.");
    }
    const body = await this.#collect(request);
    // Whatever the mode and the rules, and also in the parts that servers get unjudged, such as the client's name.
    if (body.includes(this.#token)) {
      throw new Refusal(400, "The message holds the token of agent-guard serve, which is never passed on.");
    }
    const input = await this.#parse(body);
    if (!Array.isArray(input)) return readable(input);
    if (input.length <= LIMITS.batchMembers) return input.map(readable);
    throw new Refusal(400, `A batch may hold ${LIMITS.batchMembers} messages.`);
  }

  /** As on stdio: within the same limits, and in turns with other clients. */
  async #parse(body: Buffer): Promise<Input | Input[]> {
    let input: Input | Input[] = { reason: "is empty", isGarbled: true, excerpt: "" };
    const take = (read: Input | readonly Input[]): void => {
      input = read as typeof input;
    };
    const reader = new BodyMessageReader({ message: take, unreadable: take, batch: take }, this.#maxBytes);
    await inTurns(reader.read(body));
    await inTurns(reader.finishLine());
    return input;
  }

  /** What comes after a refusal is read and dropped, since a client that is still writing would miss the answer. */
  #collect(request: IncomingMessage): Promise<Buffer> {
    const chunks: Buffer[] = [];
    let size = 0;
    return new Promise<Buffer>((resolve, reject) => {
      const take = (chunk: Buffer): void => {
        chunks.push(chunk);
        size += chunk.length;
        this.#arrivingBytes += chunk.length;
        const refusal = this.#refusalAt(Math.max(size, Number(request.headers["content-length"] ?? 0)));
        if (!refusal) return;
        request.off("data", take).resume();
        chunks.length = 0;
        reject(refusal);
      };
      request.on("data", take).on("end", () => resolve(Buffer.concat(chunks)));
      request.on("error", () => reject(new Refusal(400, "The body was cut short.")));
    }).finally(() => {
      this.#arrivingBytes -= size;
    });
  }

  #refusalAt(size: number): Refusal | undefined {
    const maxBytes = this.#maxBytes();
    if (size > maxBytes) {
      return new Refusal(413, `The message is over the limit of ${maxBytes} bytes (limits.max_message_bytes).`);
    }
    const isCrowded = this.#arrivingBytes > Math.max(maxBytes, LIMITS.arrivingBytes);
    return isCrowded ? busy(503, "Too many large messages are arriving at once.") : undefined;
  }
}

function readable(input: Input): Message {
  if ("jsonrpc" in input) return input;
  const code = input.isGarbled ? ErrorCode.parse : ErrorCode.invalidRequest;
  throw new Refusal(400, `The message ${input.reason}.`, {}, code);
}
