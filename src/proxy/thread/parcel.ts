import { attempt } from "../../util/errors.js";
import { isObject, isScalar } from "../../util/json-value.js";
import { piecesOf } from "../../wire/json.js";
import { isLargeContainer, parseAtOnce } from "../../wire/json-pieces.js";
import { joined, type Sliced } from "../../wire/slices.js";
import { hasOneReading, resultBytes } from "../../wire/verbatim.js";

/** Cloning is the quickest way for a few long strings, and the slowest for many values. */
const MAX_CLONED_VALUES = 2000;

/** A JSON value on its way to the worker. */
export type Parcel = { readonly value: unknown } | { readonly json: Uint8Array };

export function* pack(value: unknown): Sliced<Parcel> {
  if (suitsCloning(value)) return { value };
  const bytes = isObject(value) && isObject(value.result) && resultBytes(value.result);
  const pieces = bytes ? ['{"result":', ...bytes, "}"] : piecesOf(value);
  return { json: yield* joined(pieces.map((piece) => (typeof piece === "string" ? Buffer.from(piece) : piece))) };
}

/** Gives undefined if it is not JSON: nobody has checked the parts that the main thread left unparsed. */
export function unpack(parcel: Parcel): { value: unknown; isAmbiguous?: boolean } | undefined {
  if ("value" in parcel) return parcel;
  const json = asBuffer(parcel.json);
  const parsed = attempt(() => parseAtOnce(json.toString()));
  return parsed && { value: parsed.value, isAmbiguous: !hasOneReading(parsed, json) };
}

/** What can move to the worker instead of being copied. */
export function memoryOf(parcel: Parcel): ArrayBuffer[] {
  return "json" in parcel ? [parcel.json.buffer as ArrayBuffer] : [];
}

/** A buffer comes from another thread without its methods. */
export function asBuffer({ buffer, byteOffset, length }: Uint8Array): Buffer {
  return Buffer.from(buffer, byteOffset, length);
}

/** A clone would lose the class of an exact number, or of an unparsed part. */
function suitsCloning(root: unknown): boolean {
  const values = [root];
  for (const value of values) {
    if (typeof value !== "object" || value === null) continue;
    if (isScalar(value) || isLargeContainer(value)) return false;
    const members = Array.isArray(value) ? value : Object.values(value);
    if (values.length + members.length > MAX_CLONED_VALUES) return false;
    values.push(...members);
  }
  return true;
}
