import { isUtf8 } from "node:buffer";
import { isObject } from "../util/json-value.js";
import type { Layout } from "./json.js";

/** Writing a smaller result again is quicker than keeping track of it. */
const WORTHWHILE_BYTES = 2048;
const CARRIAGE_RETURN = 0x0d;

// Parsed values are never changed in place, so the same object means the same content.
const bytesOfResult = new WeakMap<object, Buffer>();

/**
 * Remembers the bytes of a large result, so that it need not be serialised again if it passes unchanged.
 * That is safe only if every reader must take them as we did: valid UTF-8, no repeated key, nothing like a line end.
 */
export function keepResultBytes(message: unknown, line: Buffer, text: string, layout: Layout): void {
  if (line.length < WORTHWHILE_BYTES || !isObject(message) || !isObject(message.result)) return;
  const isOnlyInner = Object.values(message).every((value) => value === message.result || typeof value !== "object");
  const start = line.indexOf("{") + Buffer.byteLength(text.slice(0, layout.innerStart));
  const end = line.lastIndexOf("}") + 1 - Buffer.byteLength(text.slice(layout.innerEnd));
  const bytes = line.subarray(start, end);
  if (isOnlyInner && countKeys(message) === layout.keys && isUtf8(line) && !bytes.includes(CARRIAGE_RETURN)) {
    bytesOfResult.set(message.result, bytes);
  }
}

export function resultBytes(result: object): Buffer | undefined {
  return bytesOfResult.get(result);
}

function countKeys(value: unknown): number {
  if (typeof value !== "object" || value === null) return 0;
  const isList = Array.isArray(value);
  const members = isList ? value : Object.values(value);
  let count = isList ? 0 : members.length;
  for (const member of members) count += countKeys(member);
  return count;
}
