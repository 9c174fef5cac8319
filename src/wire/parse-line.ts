import { StringDecoder } from "node:string_decoder";
import { isObject } from "../util/json-value.js";
import { isBulk, parseAbridged } from "./abridged.js";
import { parseInPieces } from "./json-pieces.js";
import { BLOCK_LISTS } from "./message.js";
import { BYTES_PER_TURN, type Sliced } from "./slices.js";
import { keepResultBytes } from "./verbatim.js";

/** A shorter line is parsed in some ten milliseconds, and may not need the worker at all, as with a screenshot. */
export const ABRIDGED_FROM_BYTES = 2 * 1024 * 1024;
const DECODED_AT_ONCE_BYTES = 64 * 1024;
const DECODED_BYTES = 4096;
const CALL_RESULT_KEYS = new Set([
  ...BLOCK_LISTS,
  ..."structuredContent isError description _meta resultType ttlMs cacheScope".split(" "),
]);

/**
 * Gives undefined for a blank line. A large result of a call is only passed on by the main thread, and judged by the
 * worker, so its bulk is left unparsed.
 */
export function* parseLine(line: Buffer, maxValues = Infinity): Sliced<unknown> {
  const abridged = line.length < ABRIDGED_FROM_BYTES ? undefined : yield* parseAbridged(line, maxValues);
  return abridged && isOnlyPassedOn(abridged) ? abridged : yield* parseWhole(line, maxValues);
}

export function* parseWhole(line: Buffer, maxValues = Infinity): Sliced<unknown> {
  // Trimming drops a BOM and a CR.
  const text = (line.length > DECODED_AT_ONCE_BYTES ? yield* decode(line) : line.toString()).trim();
  if (text === "") return undefined;
  if (line.length > BYTES_PER_TURN) yield;
  const parsed = yield* parseInPieces(text, maxValues);
  keepResultBytes(parsed, line, text);
  return parsed.value;
}

/**
 * True for the plain result of a call. The proxy reads a result's members and theirs, such as each block's URI, and
 * quotes the text of an error and structured content that is no object.
 */
function isOnlyPassedOn(message: unknown): boolean {
  if (!isObject(message) || "method" in message || !isObject(message.result)) return false;
  const { isError, resultType = "complete", structuredContent = {} } = message.result;
  const isPlain = isError !== true && resultType === "complete" && isObject(structuredContent);
  return (
    isPlain && Object.entries(message.result).every(([key, member]) => CALL_RESULT_KEYS.has(key) && !isBulk(member))
  );
}

/** Small pieces are also quicker, since one character outside ASCII slows the decoding of all that follows it. */
function* decode(line: Buffer): Sliced<string> {
  const decoder = new StringDecoder();
  let text = "";
  for (let at = 0; at < line.length; at += DECODED_BYTES) {
    if (at > 0 && at % BYTES_PER_TURN === 0) yield;
    text += decoder.write(line.subarray(at, at + DECODED_BYTES));
  }
  return text + decoder.end();
}
