import { judgeStored } from "../detectors/text/secrets/stored.js";
import { isObject } from "../util/json-value.js";
import type { Message } from "../wire/message.js";

const MASK = "[hidden]";
/** The prose of a progress report or a log message. */
const PROSE_PARAMS = ["message", "data", "reason"];
/** Requests whose every word is put before the model or the user, and is logged. */
const QUESTIONS = ["sampling/createMessage", "elicitation/create"];
/** Where a question holds what has to work as it is: a choice, a link or an id. */
const EXACT_KEYS = new Set(["enum", "const", "required", "url", "elicitationId", "progressToken", "id", "toolUseId"]);

/** Masks the credentials of a connection in what its server sends. Servers often quote the key that they refuse. */
export class ServerSecrets {
  #longestFirst: readonly string[] = [];

  constructor(configured: readonly string[]) {
    for (const secret of configured) this.add(secret);
  }

  add(secret: string): void {
    if (this.#longestFirst.includes(secret)) return;
    this.#longestFirst = [...this.#longestFirst, secret].sort((a, b) => b.length - a.length);
  }

  /** Masks them in errors, questions and prose. Elsewhere a match may be an id, such as a tenant's, that has to survive. */
  hideInMessage(message: Message): Message {
    if (this.#longestFirst.length === 0) return message;
    if (!("method" in message)) {
      if ("error" in message) return { ...message, error: this.hide(message.error) };
      const { result } = message;
      if (result.isError === true) return { ...message, result: this.hide(result) };
      // Revision 2026-07-28 asks its questions inside a result.
      if (result.inputRequests === undefined) return message;
      return { ...message, result: { ...result, inputRequests: this.#hideInQuestion(result.inputRequests) } };
    }
    if (message.params === undefined) return message;
    if (QUESTIONS.includes(message.method)) return { ...message, params: this.#hideInQuestion(message.params) };
    const params = { ...message.params };
    for (const key of PROSE_PARAMS) if (key in params) params[key] = this.hide(params[key]);
    return { ...message, params };
  }

  /** Masks them in every string value of a JSON value. */
  hide<Value>(value: Value): Value {
    return hideIn(value, "", () => this.#longestFirst) as Value;
  }

  /** In a choice or a link only a random value is masked, since a header may as well hold a tenant's name. */
  #hideInQuestion<Value>(question: Value): Value {
    const random = this.#longestFirst.filter((secret) => judgeStored(secret) === "secret");
    return hideIn(question, "", (key) => (EXACT_KEYS.has(key) ? random : this.#longestFirst)) as Value;
  }
}

function hideIn(node: unknown, key: string, secretsUnder: (key: string) => readonly string[]): unknown {
  if (typeof node === "string") return secretsUnder(key).reduce((text, secret) => text.replaceAll(secret, MASK), node);
  if (Array.isArray(node)) return node.map((item) => hideIn(item, key, secretsUnder));
  if (!isObject(node)) return node;
  // The default of a choice is one of its values.
  const roleOf = (name: string): string => (name === "default" && (node.enum ?? node.oneOf) ? "const" : name);
  return Object.fromEntries(
    Object.entries(node).map(([name, child]) => [name, hideIn(child, roleOf(name), secretsUnder)]),
  );
}
