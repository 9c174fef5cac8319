import { isScalar, type JsonObject } from "../util/json-value.js";
import { stringifyJson } from "./json.js";
import { HOLE } from "./json-pieces.js";
import type { Sliced } from "./slices.js";

const LONG_TEXT = 256 * 1024;
/** A larger piece would need fresh pages of memory, which cost as much as encoding it. */
const PIECE_CHARS = 32 * 1024;
const PIECE_ITEMS = 4096;
/** A message with more values than this, outside its long parts, is written in one go. */
const MAX_OTHER_VALUES = 2000;

// A property that copies keep. It goes by value, so it stays true whatever else they change.
const PARTS = Symbol("encoded parts");

type WithParts = JsonObject & { readonly [PARTS]?: ReadonlyMap<unknown, readonly Buffer[]> };

/** Encodes the long texts and lists of a result or of params ahead of time, so that sending is little more than a copy. */
export function* withPartsEncoded(content: JsonObject): Sliced<WithParts> {
  const parts = new Map<unknown, Buffer[]>();
  const values: unknown[] = [content];
  for (const value of values) {
    if (parts.has(value)) continue;
    if (typeof value === "string" && value.length > LONG_TEXT) parts.set(value, yield* encodeText(value));
    else if (Array.isArray(value) && value.length > PIECE_ITEMS) parts.set(value, yield* encodeList(value));
    else if (!isScalar(value)) {
      const members = Object.values(value as object);
      if (values.length + members.length > MAX_OTHER_VALUES) return content;
      values.push(...members);
    }
  }
  return parts.size === 0 ? content : { ...content, [PARTS]: parts };
}

/** The JSON of a message, with the parts that were encoded ahead of time. */
export function piecesOf(message: object): (string | Buffer)[] {
  const { result, params } = message as Record<string, WithParts | undefined>;
  const parts = (result ?? params)?.[PARTS];
  if (!parts) return [stringifyJson(message)];
  const used: (readonly Buffer[])[] = [];
  const text = stringifyJson(message, (_, value) => {
    const bytes = parts.get(value);
    if (bytes) used.push(bytes);
    return bytes ? HOLE : value;
  });
  return text.split(`"${HOLE}"`).flatMap((between, index) => [between, ...(used[index] ?? [])]);
}

/** A surrogate pair that is cut in two is written as two escapes, which read the same. */
function* encodeText(text: string): Sliced<Buffer[]> {
  const pieces: Buffer[] = [Buffer.from('"')];
  for (let at = 0; at < text.length; at += PIECE_CHARS) {
    pieces.push(insideOf(text.slice(at, at + PIECE_CHARS)));
    yield;
  }
  return [...pieces, Buffer.from('"')];
}

function* encodeList(items: readonly unknown[]): Sliced<Buffer[]> {
  const pieces: Buffer[] = [];
  for (let at = 0; at < items.length; at += PIECE_ITEMS) {
    pieces.push(Buffer.from(at === 0 ? "[" : ","), insideOf(items.slice(at, at + PIECE_ITEMS)));
    yield;
  }
  return [...pieces, Buffer.from("]")];
}

function insideOf(value: string | unknown[]): Buffer {
  return Buffer.from(stringifyJson(value)).subarray(1, -1);
}
