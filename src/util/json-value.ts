export type JsonObject = Record<string, unknown>;

/** A plain object: not a list, and not a number that keeps its digits. */
export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

/** The wire parser boxes a number that JavaScript would write differently, such as a 64-bit id, to keep its digits. */
export function isNumber(value: unknown): value is number {
  return typeof value === "number" || value instanceof Number;
}

/** The wire parser leaves the bulk of a large result as bytes, which only the worker thread reads. */
export function isUnparsed(value: unknown): value is Uint8Array {
  return value instanceof Uint8Array;
}

/** Anything but an object or a list. */
export function isScalar(value: unknown): boolean {
  return typeof value !== "object" || value === null || isNumber(value) || isUnparsed(value);
}

/** Anything but an object has none. */
export function fieldsOf(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}
