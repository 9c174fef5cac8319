import { isObject } from "../../util/json-value.js";
import type { Message } from "../../wire/message.js";

const MASK = "[hidden]";
/** The prose of an elicitation request, a progress report or a log message. */
const PROSE_PARAMS = ["message", "data"];

/** Masks the credentials of a connection in what its server sends. Servers often quote the key that they refuse. */
export class Secrets {
  readonly #known: Set<string>;

  constructor(configured: readonly string[]) {
    this.#known = new Set(configured);
  }

  add(secret: string): void {
    this.#known.add(secret);
  }

  /** Masks them in errors and in prose. Elsewhere a match may be an id, such as a tenant's, that has to survive. */
  hideInMessage(message: Message): Message {
    if (!("method" in message)) {
      return "error" in message || message.result.isError === true ? this.hide(message) : message;
    }
    if (message.params === undefined) return message;
    const params = { ...message.params };
    for (const key of PROSE_PARAMS) if (key in params) params[key] = this.hide(params[key]);
    return { ...message, params };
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
