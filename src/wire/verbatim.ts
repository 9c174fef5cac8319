import { isUtf8 } from "node:buffer";
import type { Writable } from "node:stream";
import { isObject, type JsonObject } from "../util/json-value.js";
import { type Pieces, piecesOf, stringifyJson } from "./json.js";
import type { Parsed } from "./json-pieces.js";
import type { Message } from "./message.js";

/** Writing a smaller result again is quicker than keeping track of it. */
const WORTHWHILE_BYTES = 2048;
const CARRIAGE_RETURN = 0x0d;

// A property of the result. It is not enumerable, so a copy lacks it, and parsed values are changed only by copying.
const SOURCE_BYTES = Symbol("source bytes");

/**
 * Bytes may go out as they came only if every parser must read them as we did. All of their line must be UTF-8, or
 * positions in its text would not be those in its bytes.
 */
export function hasOneReading(parsed: Parsed, line: Buffer, bytes = line): boolean {
  return !parsed.hasRepeatedKey() && isUtf8(line) && !bytes.includes(CARRIAGE_RETURN);
}

/** Attaches to a result the bytes that it was parsed from, so that it need not be serialised again if it passes unchanged. */
export function keepResultBytes(parsed: Parsed, line: Buffer, text: string): void {
  const { value: message, innerStart, innerEnd } = parsed;
  if (line.length < WORTHWHILE_BYTES || !isObject(message) || !isObject(message.result)) return;
  const isOnlyInner = Object.values(message).every((value) => value === message.result || typeof value !== "object");
  const start = line.indexOf("{") + Buffer.byteLength(text.slice(0, innerStart));
  const end = line.lastIndexOf("}") + 1 - Buffer.byteLength(text.slice(innerEnd));
  const bytes = line.subarray(start, end);
  if (isOnlyInner && hasOneReading(parsed, line, bytes)) {
    Object.defineProperty(message.result, SOURCE_BYTES, { value: [bytes] });
  }
}

/** A copy of a result with these members set. If all of them are new, it keeps the bytes and adds to them. */
export function withMembers(result: JsonObject, members: JsonObject): JsonObject {
  const copy = { ...result, ...members };
  const pieces = resultBytes(result);
  const [own, added] = [Object.keys(result), Object.keys(members)];
  if (!pieces || own.length === 0 || added.length === 0 || added.some((key) => own.includes(key))) return copy;
  const unclosed = pieces.with(-1, (pieces.at(-1) as Buffer).subarray(0, -1));
  const value = [...unclosed, Buffer.from(`,${stringifyJson(members).slice(1)}`)];
  return Object.defineProperty(copy, SOURCE_BYTES, { value });
}

export function resultBytes(result: { readonly [SOURCE_BYTES]?: readonly Buffer[] }): readonly Buffer[] | undefined {
  return result[SOURCE_BYTES];
}

/** The JSON of a message or a batch, in pieces that are to be written one after another. It has no line break. */
export function encode(payload: Message | readonly Message[]): Pieces {
  const bytes = "result" in payload && resultBytes(payload.result);
  if (!bytes) return piecesOf(payload);
  return [`{"jsonrpc":"2.0","id":${stringifyJson(payload.id)},"result":`, ...bytes, "}"];
}

/** Writes the pieces between two texts, in one go. */
export function writePieces(output: Writable, before: string, pieces: Pieces, after: string): void {
  if (pieces.length === 1) return void output.write(before + pieces[0] + after);
  output.cork();
  for (const piece of [before, ...pieces, after]) output.write(piece);
  output.uncork();
}
