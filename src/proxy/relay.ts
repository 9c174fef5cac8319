import type { Guard } from "../guard/guard.js";
import { Cancellation } from "../wire/cancellation.js";
import { ErrorCode, type JsonObject, type Reply } from "../wire/message.js";
import type { Incoming } from "../wire/peer.js";
import { labelElicitationsIn } from "./elicitation.js";
import { delivery, keptValid, outcomeOf, refusal } from "./replies.js";
import type { ResourceOwners } from "./resources.js";
import type { DeadEnd, Route } from "./routes.js";

/** Carries the client's requests to their servers, and the replies back. */
export class Relay {
  readonly #guard: Guard;
  readonly #resources: ResourceOwners;
  readonly #inFlight = new Set<Cancellation>();

  constructor(guard: Guard, resources: ResourceOwners) {
    this.#guard = guard;
    this.#resources = resources;
  }

  async carry(request: Incoming, route: Route | DeadEnd): Promise<Reply> {
    if ("outcome" in route) return this.#turnAway(request, route);
    // The client's own cancellation means that it wants no reply. The kill switch's does not.
    const flight = new Cancellation();
    request.cancellation.onCancel((reason) => flight.cancel(reason));
    try {
      return await this.#exchange(request, route, flight);
    } finally {
      this.#inFlight.delete(flight);
    }
  }

  cancelAll(reason: string): void {
    for (const flight of this.#inFlight) flight.cancel(reason);
  }

  /** A call's whole path. */
  async #exchange({ method, progress }: Incoming, route: Route, flight: Cancellation): Promise<Reply> {
    const { backend, address, params, shape } = route;
    this.#inFlight.add(flight);

    const call = await this.#guard.checkCall(address, params, shape, flight);
    if (!call.allowed) return refusal(method, call);

    const onProgress =
      progress && ((update: JsonObject) => backend.outbox.post("notifications/progress", update, progress));
    const sentAt = performance.now();
    const reply = await backend.forward(method, call, { cancellation: flight, onProgress });
    if (backend.outbox.pending) await backend.outbox.pending;

    const result = await this.#guard.checkResult(call, reply, outcomeOf(reply, sentAt));
    if (!result.allowed) return refusal(method, result);

    if ("result" in reply && "result" in result.message)
      this.#resources.noteMentions(backend, reply.result, result.message.result);
    const isMasked = result.message !== reply && route.outputSchema !== undefined;
    const message = isMasked ? await keptValid(result.message, route.outputSchema) : result.message;
    return delivery(method, { ...result, message: this.#digest(method, route, message) });
  }

  /** Keeps what a reply means for later requests. */
  #digest(method: string, { backend, params }: Route, reply: Reply): Reply {
    if (method === "resources/unsubscribe") backend.subscriptions.delete(params.uri as string);
    if ("result" in reply) {
      if (method === "resources/subscribe") backend.subscriptions.add(params.uri as string);
      return reply;
    }
    if (reply.error.code === ErrorCode.urlElicitationRequired)
      return { error: labelElicitationsIn(reply.error, backend.name) };
    const cannotComplete = method === "completion/complete" && reply.error.code === ErrorCode.methodNotFound;
    return cannotComplete ? NO_COMPLETIONS : reply;
  }

  async #turnAway({ method, params }: Incoming, { address, outcome }: DeadEnd): Promise<Reply> {
    const refused = await this.#guard.turnAway(address, params, "allowed" in outcome ? outcome : undefined);
    return refused ? refusal(method, refused) : (outcome as Reply);
  }
}

/** We offer completion for all servers, so one without it has simply nothing to suggest. */
const NO_COMPLETIONS: { result: JsonObject } = { result: { completion: { values: [] } } };
