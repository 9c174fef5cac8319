import { newCallId } from "../guard/message.js";
import type { LiveGuard } from "../guard/open.js";
import { headline, type Refused } from "../guard/verdict.js";
import { CAPABILITY_BY_METHOD } from "../servers/modern/capabilities.js";
import { isObject, type JsonObject } from "../util/json-value.js";
import { ErrorCode, failure, METHOD_NOT_FOUND, type Reply } from "../wire/message.js";
import type { Incoming, Sender } from "../wire/peer.js";
import type { Backend } from "./backend.js";
import type { CallsUnderWay } from "./calls.js";
import type { ClientConnection } from "./client.js";
import { labelElicitation, withScopedId } from "./elicitation.js";
import { initializeParamsFor } from "./handshake.js";
import { MCP_LAYOUT } from "./layout.js";
import { StandingRoots } from "./modern/standing-roots.js";
import { endingOf } from "./replies.js";
import { qualifyUri } from "./shared-uris.js";

/** Carries what servers ask of the client and tell it. */
export class FromServers {
  readonly #live: LiveGuard;
  readonly #client: ClientConnection;
  readonly #calls: CallsUnderWay;
  readonly #standingRoots = new StandingRoots();

  constructor(live: LiveGuard, client: ClientConnection, calls: CallsUnderWay) {
    this.#calls = calls;
    this.#live = live;
    this.#client = client;
  }

  async request(backend: Backend, request: Incoming): Promise<Reply> {
    const { method } = request;
    if (method === "ping") return { result: {} };
    const capability = CAPABILITY_BY_METHOD.get(method);
    const offered = initializeParamsFor(backend.config, this.#client.initializeParams).capabilities as JsonObject;
    if (!capability || !isObject(offered[capability])) return METHOD_NOT_FOUND;

    if (method === "roots/list") return this.#passRoots(backend, await this.#askForRoots(backend, request));
    const call = request.cause ?? this.#calls.causeAt(backend);
    return this.#relayRequest(backend, request, call?.sender ?? this.#client);
  }

  /** Gives nothing to wait for, unless the client has to be asked for its roots first. */
  prepareFor(backend: Backend, call: Incoming): Promise<void> | undefined {
    return this.#client.isModern ? this.#standingRoots.refresh(backend, call) : undefined;
  }

  /** Notifications that we do not know are dropped. */
  notification(backend: Backend, method: string, params: JsonObject): void {
    const forClient = notificationForClient(backend, method, params);
    if (!forClient) return;
    const call = method === "notifications/resources/updated" ? undefined : this.#calls.causeAt(backend);
    backend.outbox.post(method, forClient, (checked) => (call?.sender ?? this.#client).notify(method, checked));
  }

  async #relayRequest(
    { name }: Backend,
    { method, params, cancellation, progress, slot }: Incoming,
    client: Sender,
  ): Promise<Reply> {
    const { guard, controls } = this.#live;
    const kind = method === "elicitation/create" ? "elicitation" : "sampling";
    const call = { id: newCallId(), server: name, method, args: params };
    controls.poll();
    const request = await guard.judge({ kind, call, body: params, layout: MCP_LAYOUT });
    if (!request.allowed) return briefRefusal(request);

    const sentAt = performance.now();
    const sent = kind === "elicitation" ? labelElicitation(request.body, name) : request.body;
    const onProgress = progress && ((update: JsonObject) => progress(this.#withScrubbedMessage(update)));
    const body = await client.request(method, sent, { cancellation, onProgress, slot });

    const reply = await guard.judge({ kind: `${kind}_reply`, call, body, outcome: endingOf(body, sentAt) });
    return reply.allowed ? reply.body : briefRefusal(reply);
  }

  #withScrubbedMessage({ progress, total, message }: JsonObject): JsonObject {
    return { progress, total, message: typeof message === "string" ? this.#live.guard.scrub(message) : undefined };
  }

  #askForRoots(backend: Backend, { method, cause, cancellation, slot }: Incoming): Promise<Reply> {
    const client = this.#client;
    // An older server keeps the roots that it is given, so one that clients share is given none.
    const call = cause ?? (client.isShared ? undefined : this.#calls.causeAt(backend));
    if (cause || !client.isModern || client.isShared) {
      return (call?.sender ?? client).request(method, undefined, { cancellation, slot });
    }
    return this.#standingRoots.give(backend, cancellation, call);
  }

  async #passRoots(backend: Backend, reply: Reply): Promise<Reply> {
    const call = { id: newCallId(), server: backend.name, method: "roots/list" };
    const verdict = await this.#live.guard.judge({ kind: "notification", call, body: reply });
    if (!verdict.allowed) return briefRefusal(verdict);
    if ("result" in reply && Array.isArray(reply.result.roots)) backend.setRoots(reply.result.roots);
    return verdict.body;
  }
}

function notificationForClient(
  { name, prefix, subscriptions }: Backend,
  method: string,
  params: JsonObject,
): JsonObject | undefined {
  switch (method) {
    case "notifications/message":
      return { ...params, logger: typeof params.logger === "string" ? `${name}/${params.logger}` : name };
    case "notifications/elicitation/complete":
      return withScopedId(params, name);
    case "notifications/resources/updated": {
      const { uri } = params;
      // The update may be to a part of what was subscribed to.
      const subscribed = [...subscriptions.keys()].find((whole) => typeof uri === "string" && uri.startsWith(whole));
      if (subscribed === undefined) return undefined;
      return subscriptions.get(subscribed) ? { ...params, uri: qualifyUri(String(uri), prefix) } : params;
    }
    default:
      return undefined;
  }
}

/** A server learns that it was stopped, but not what was found or where that was read. */
function briefRefusal(refused: Refused): Reply {
  return failure(ErrorCode.blocked, headline(refused));
}
