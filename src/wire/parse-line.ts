import { StringDecoder } from "node:string_decoder";
import { fieldsOf, isUnparsed } from "../util/json-value.js";
import { parseAbridged } from "./abridged.js";
import { parseInPieces } from "./json-pieces.js";
import { BLOCK_LISTS } from "./message.js";
import { BYTES_PER_TURN, type Sliced } from "./slices.js";
import { keepResultBytes } from "./verbatim.js";

/** A shorter line is parsed in some ten milliseconds, and may not need the worker at all, as with a screenshot. */
const ABRIDGED_FROM_BYTES = 2 * 1024 * 1024;

/**
 * Gives undefined for a blank line. A large result of a call is only passed on by the main thread, and judged by the
 * worker, so its bulk is left unparsed.
 */
export function* parseLine(line: Buffer, maxValues = Infinity): Sliced<unknown> {
  const abridged = line.length < ABRIDGED_FROM_BYTES ? undefined : yield* parseAbridged(line, maxValues);
  return abridged && isCallResult(abridged) ? abridged : yield* parseWhole(line, maxValues);
}

export function* parseWhole(line: Buffer, maxValues = Infinity): Sliced<unknown> {
  // Trimming drops a BOM and a CR.
  const text = (line.length > BYTES_PER_TURN ? yield* decode(line) : line.toString()).trim();
  if (text === "") return undefined;
  if (line.length > BYTES_PER_TURN) yield;
  const parsed = yield* parseInPieces(text, maxValues);
  keepResultBytes(parsed, line, text);
  return parsed.value;
}

/** The proxy reads each block for its URI, and an error for its text. */
function isCallResult(message: unknown): boolean {
  const result = fieldsOf(fieldsOf(message).result);
  const lists = BLOCK_LISTS.map((key) => result[key]).filter(Array.isArray);
  return lists.length > 0 && !lists.some(([first]) => isUnparsed(first)) && result.isError !== true;
}

function* decode(line: Buffer): Sliced<string> {
  const decoder = new StringDecoder();
  let text = "";
  for (let at = 0; at < line.length; at += BYTES_PER_TURN) {
    yield;
    text += decoder.write(line.subarray(at, at + BYTES_PER_TURN));
  }
  return text + decoder.end();
}
