import type { Guard } from "../guard/guard.js";
import { headline, type Refused } from "../guard/verdict.js";
import { isObject, type JsonObject } from "../util/json-value.js";
import { ErrorCode, failure, METHOD_NOT_FOUND, type Reply } from "../wire/message.js";
import type { Incoming, Peer } from "../wire/peer.js";
import type { Backend } from "./backend.js";
import { labelElicitation, withScopedId } from "./elicitation.js";
import { outcomeOf } from "./replies.js";

const CAPABILITY_NEEDED = new Map([
  ["sampling/createMessage", "sampling"],
  ["elicitation/create", "elicitation"],
  ["roots/list", "roots"],
]);

export interface ClientSide {
  readonly peer: Peer;
  /** Settles when the client has finished its handshake. Nothing is pushed to it before. */
  readonly initialized: Promise<void>;
  notify(method: string, params: JsonObject): void;
  capabilitiesFor(backend: Backend): JsonObject;
}

/** Carries what servers ask of the client and tell it. */
export class FromServers {
  readonly #guard: Guard;
  readonly #client: ClientSide;

  constructor(guard: Guard, client: ClientSide) {
    this.#guard = guard;
    this.#client = client;
  }

  async request(backend: Backend, request: Incoming): Promise<Reply> {
    const { method } = request;
    if (method === "ping") return { result: {} };
    const capability = CAPABILITY_NEEDED.get(method);
    if (!capability || !isObject(this.#client.capabilitiesFor(backend)[capability])) {
      return METHOD_NOT_FOUND;
    }

    await this.#client.initialized;
    return method === "roots/list" ? this.#listRoots(backend, request) : this.#ask(backend, request);
  }

  /** Notifications that we do not know are dropped. */
  notification(backend: Backend, method: string, params: JsonObject): void {
    const forClient = notificationForClient(backend, method, params);
    if (forClient) backend.outbox.post(method, forClient, (checked) => this.#client.notify(method, checked));
  }

  async #ask({ name }: Backend, { method, params, cancellation, progress }: Incoming): Promise<Reply> {
    const question = await this.#guard.checkQuestion({ server: name, method }, params);
    if (!question.allowed) return briefRefusal(question);

    const sentAt = performance.now();
    const asked = method === "elicitation/create" ? labelElicitation(question.message, name) : question.message;
    const onProgress = progress && ((update: JsonObject) => progress(this.#withScreenedMessage(update)));
    const reply = await this.#client.peer.request(method, asked, { cancellation, onProgress });

    // An answer is the user's own words, and even the hash of a short one gives it away.
    const answer = await this.#guard.checkAnswer(question, reply, { ...outcomeOf(reply, sentAt), hash: null });
    return answer.allowed ? answer.message : briefRefusal(answer);
  }

  #withScreenedMessage({ progress, total, message }: JsonObject): JsonObject {
    return { progress, total, message: typeof message === "string" ? this.#guard.scrub(message) : undefined };
  }

  async #listRoots(backend: Backend, { method, cancellation }: Incoming): Promise<Reply> {
    const reply = await this.#client.peer.request(method, undefined, { cancellation });
    const verdict = await this.#guard.checkNotification({ server: backend.name, method }, reply);
    if (!verdict.allowed) return briefRefusal(verdict);
    if ("result" in reply && Array.isArray(reply.result.roots)) backend.setRoots(reply.result.roots);
    return verdict.message;
  }
}

function notificationForClient(
  { name, subscriptions }: Backend,
  method: string,
  params: JsonObject,
): JsonObject | undefined {
  switch (method) {
    case "notifications/message":
      return { ...params, logger: typeof params.logger === "string" ? `${name}/${params.logger}` : name };
    case "notifications/elicitation/complete":
      return withScopedId(params, name);
    case "notifications/resources/updated":
      // The update may be to a part of what was subscribed to.
      return [...subscriptions].some((uri) => typeof params.uri === "string" && params.uri.startsWith(uri))
        ? params
        : undefined;
    default:
      return undefined;
  }
}

/** A server learns that it was stopped, but not what was found or where that was read. */
function briefRefusal(refused: Refused): Reply {
  return failure(ErrorCode.blocked, headline(refused));
}
