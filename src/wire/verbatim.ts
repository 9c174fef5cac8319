import { isUtf8 } from "node:buffer";
import { isObject } from "../util/json-value.js";
import type { Parsed } from "./json-pieces.js";

/** Writing a smaller result again is quicker than keeping track of it. */
const WORTHWHILE_BYTES = 2048;
const CARRIAGE_RETURN = 0x0d;

// A property of the result. It is not enumerable, so a copy lacks it, and parsed values are changed only by copying.
const SOURCE_BYTES = Symbol("source bytes");

/**
 * Attaches to a large result the bytes that it was parsed from, so that it need not be serialised again if it passes
 * unchanged. That is safe only if every parser must read them as we did: valid UTF-8, no repeated key, and no CR.
 */
export function keepResultBytes(parsed: Parsed, line: Buffer, text: string): void {
  const { value: message, innerStart, innerEnd } = parsed;
  if (line.length < WORTHWHILE_BYTES || !isObject(message) || !isObject(message.result)) return;
  const isOnlyInner = Object.values(message).every((value) => value === message.result || typeof value !== "object");
  const start = line.indexOf("{") + Buffer.byteLength(text.slice(0, innerStart));
  const end = line.lastIndexOf("}") + 1 - Buffer.byteLength(text.slice(innerEnd));
  const bytes = line.subarray(start, end);
  if (isOnlyInner && !parsed.hasRepeatedKey() && isUtf8(line) && !bytes.includes(CARRIAGE_RETURN)) {
    Object.defineProperty(message.result, SOURCE_BYTES, { value: bytes });
  }
}

export function resultBytes(result: { readonly [SOURCE_BYTES]?: Buffer }): Buffer | undefined {
  return result[SOURCE_BYTES];
}
