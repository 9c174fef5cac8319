import { attempt } from "../util/errors.js";
import { parseJson } from "../wire/json.js";

/** Some clients send an object or a list as a string of JSON. */
export function decoded(value: unknown): unknown {
  return typeof value === "string" && /^[[{]/.test(value) ? (attempt(() => parseJson(value)) ?? value) : value;
}

export function firstOf(list: unknown): unknown {
  return Array.isArray(list) ? list[0] : undefined;
}
