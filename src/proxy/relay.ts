import type { Guard } from "../guard/guard.js";
import type { JsonObject } from "../util/json-value.js";
import { Cancellation } from "../wire/cancellation.js";
import { ErrorCode, type Reply } from "../wire/message.js";
import type { Incoming } from "../wire/peer.js";
import { labelElicitationsIn } from "./elicitation.js";
import { keptValid, outcomeOf, refusal, withNote } from "./replies.js";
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

    if ("result" in reply && "result" in result.message) {
      this.#resources.noteMentions(backend, reply.result, result.message.result);
    }
    return withNote(method, await adapted(method, route, result.message, result.message !== reply), result.note);
  }

  async #turnAway({ method, params }: Incoming, { address, outcome }: DeadEnd): Promise<Reply> {
    const refused = await this.#guard.turnAway(address, params, "allowed" in outcome ? outcome : undefined);
    return refused ? refusal(method, refused) : (outcome as Reply);
  }
}

/** Mends what having a proxy in between would otherwise break for the client. */
function adapted(method: string, route: Route, reply: Reply, isMasked: boolean): Promise<Reply> | Reply {
  if ("result" in reply) return isMasked && route.outputSchema ? keptValid(reply.result, route.outputSchema) : reply;
  const { error } = reply;
  if (error.code === ErrorCode.urlElicitationRequired) return { error: labelElicitationsIn(error, route.backend.name) };
  // We offer completion for all servers, so one without it has simply nothing to suggest.
  const cannotComplete = method === "completion/complete" && error.code === ErrorCode.methodNotFound;
  return cannotComplete ? { result: { completion: { values: [] } } } : reply;
}
