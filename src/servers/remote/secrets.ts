import { isObject } from "../../wire/message.js";

const MASK = "[hidden]";

/** What a connection sends to prove who it is. Servers often quote the key that they refuse. */
export class Secrets {
  readonly #known: Set<string>;

  constructor(configured: readonly string[]) {
    this.#known = new Set(configured);
  }

  add(secret: string): void {
    this.#known.add(secret);
  }

  /** Masks them in every string value of a JSON value. */
  hide<Value>(value: Value): Value {
    const longestFirst = [...this.#known].sort((a, b) => b.length - a.length);
    const visit = (node: unknown): unknown => {
      if (typeof node === "string") return longestFirst.reduce((text, secret) => text.replaceAll(secret, MASK), node);
      if (Array.isArray(node)) return node.map(visit);
      if (!isObject(node)) return node;
      return Object.fromEntries(Object.entries(node).map(([key, child]) => [key, visit(child)]));
    };
    return visit(value) as Value;
  }
}
