import { isNumber, isObject } from "../../util/json-value.js";
import { withPartsEncoded } from "../../wire/encoded-parts.js";
import { stringifyJson } from "../../wire/json.js";
import { isLargeContainer, parseInPieces } from "../../wire/json-pieces.js";
import type { Sliced } from "../../wire/slices.js";
import { resultBytes } from "../../wire/verbatim.js";

/** Cloning is the quickest way for a few long strings, and the slowest for many values. */
const MAX_CLONED_VALUES = 2000;

/** A JSON value on its way to another thread. */
export type Parcel =
  { readonly value: unknown } | { readonly json: string } | { readonly resultBytes: readonly Uint8Array[] };

export function pack(value: unknown): Parcel {
  if (suitsCloning(value)) return { value };
  const bytes = isObject(value) && isObject(value.result) && resultBytes(value.result);
  return bytes ? { resultBytes: bytes } : { json: stringifyJson(value) };
}

export function* unpack(parcel: Parcel): Sliced<unknown> {
  if ("value" in parcel) return parcel.value;
  if ("json" in parcel) return (yield* parseInPieces(parcel.json)).value;
  return { result: (yield* parseInPieces(Buffer.concat(parcel.resultBytes).toString())).value };
}

/** Takes a reply, or the params of a request. */
export function* readyToSend(body: unknown): Sliced<unknown> {
  if (!isObject(body)) return body;
  return isObject(body.result)
    ? { ...body, result: yield* withPartsEncoded(body.result) }
    : yield* withPartsEncoded(body);
}

/** A clone of an exact number would lose its digits. */
function suitsCloning(root: unknown): boolean {
  const values = [root];
  for (const value of values) {
    if (typeof value !== "object" || value === null) continue;
    if (isNumber(value) || isLargeContainer(value)) return false;
    const members = Array.isArray(value) ? value : Object.values(value);
    if (values.length + members.length > MAX_CLONED_VALUES) return false;
    values.push(...members);
  }
  return true;
}
