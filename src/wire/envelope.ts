import { parseJson } from "./json.js";
import { isRequestId, type RequestId } from "./message.js";

const [QUOTE, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\[]{}');
const MAX_KEPT_BYTES = 8192;
const MAX_KEPT_STRING_BYTES = 512;

/**
 * Finds out which request an unreadable line belongs to. It keeps only the line's top level, so it
 * works in fixed memory on a line that is too long, too deep or broken. The id may come first or last.
 * A batch is taken for its first member.
 */
export class EnvelopeScanner {
  readonly #kept: number[] = [];
  #depth = 0;
  #inString = false;
  #escaped = false;
  #stringBytes = 0;

  add(bytes: Uint8Array): void {
    for (let at = 0; at < bytes.length; at++) {
      const byte = bytes[at] as number;
      if (this.#inString) {
        if (this.#escaped) this.#escaped = false;
        else if (byte === BACKSLASH) this.#escaped = true;
        else if (byte === QUOTE) this.#inString = false;
        if (this.#inString && ++this.#stringBytes > MAX_KEPT_STRING_BYTES) continue;
      } else if (byte === QUOTE) {
        this.#inString = true;
        this.#stringBytes = 0;
      } else if (byte === OPEN_OBJECT || (byte === OPEN_LIST && this.#depth > 0)) this.#depth++;
      else if (byte === CLOSE_OBJECT || (byte === CLOSE_LIST && this.#depth > 0)) this.#depth--;
      if (this.#depth <= 1 && this.#kept.length < MAX_KEPT_BYTES) this.#kept.push(byte);
    }
  }

  /** A reply is known by its `result` or `error`, so that a log line with an `id` fails no request. */
  identify(): { id?: RequestId; isRequest?: boolean } {
    const text = Buffer.from(this.#kept).toString();
    const written = /"id"\s*:\s*(-?(?:0|[1-9]\d*)|"[^"\\\p{Cc}]*")\s*(?:[,}]|$)/u.exec(text)?.[1];
    const id = written === undefined ? undefined : parseJson(written);
    if (!isRequestId(id)) return {};
    if (/"(?:result|error)"\s*:/.test(text)) return { id, isRequest: false };
    return /"(?:method|jsonrpc)"\s*:/.test(text) ? { id, isRequest: true } : {};
  }
}
