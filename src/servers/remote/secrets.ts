import { isObject } from "../../wire/message.js";

const MASK = "[hidden]";

/** Masks the given secrets in every string of a JSON value. Servers often quote the key that they refuse. */
export function hideSecrets<Value>(value: Value, secrets: ReadonlySet<string>): Value {
  const longestFirst = [...secrets].sort((a, b) => b.length - a.length);
  const hide = (node: unknown): unknown => {
    if (typeof node === "string") return longestFirst.reduce((text, secret) => text.replaceAll(secret, MASK), node);
    if (Array.isArray(node)) return node.map(hide);
    return isObject(node) ? Object.fromEntries(Object.entries(node).map((entry) => entry.map(hide))) : node;
  };
  return hide(value) as Value;
}
