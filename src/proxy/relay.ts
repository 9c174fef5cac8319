import { type CallMessage, newCallId } from "../guard/message.js";
import type { LiveGuard } from "../guard/open.js";
import type { AskUser } from "../guard/question.js";
import { type Allowed, blockingFindings } from "../guard/verdict.js";
import type { JsonObject } from "../util/json-value.js";
import { Cancellation } from "../wire/cancellation.js";
import { ErrorCode, type Reply } from "../wire/message.js";
import type { Incoming } from "../wire/peer.js";
import { askUser } from "./ask.js";
import type { ClientConnection } from "./client.js";
import { labelElicitationsIn } from "./elicitation.js";
import { MCP_LAYOUT } from "./layout.js";
import { withoutNote } from "./note.js";
import { endingOf, keptValid, refusal, withNote } from "./replies.js";
import type { ResourceOwners } from "./resources.js";
import type { Route, Unroutable } from "./routes.js";
import { withQualifiedContents } from "./shared-uris.js";
import { judgeThreadFor } from "./thread/judge-thread.js";

/** Carries the client's requests to their servers, and the replies back. */
export class Relay {
  readonly #live: LiveGuard;
  readonly #client: ClientConnection;
  readonly #resources: ResourceOwners;
  readonly #inFlight = new Set<Cancellation>();
  readonly #notesGiven = new Set<string>();

  constructor(live: LiveGuard, client: ClientConnection, resources: ResourceOwners) {
    this.#live = live;
    this.#client = client;
    this.#resources = resources;
    live.guard.secondJudge = judgeThreadFor(live);
  }

  async carry(request: Incoming, route: Route | Unroutable): Promise<Reply> {
    this.#live.controls.poll();
    if ("outcome" in route) return this.#rejectUnrouted(request, route);
    // The client's own cancellation means that it wants no reply. The kill switch's does not.
    const flight = new Cancellation();
    request.cancellation.onCancel((reason) => flight.cancel(reason));
    this.#inFlight.add(flight);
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
  async #exchange(request: Incoming, route: Route, flight: Cancellation): Promise<Reply> {
    const { method, progress } = request;
    const { guard } = this.#live;
    const { backend } = route;
    const message = this.#withoutNote(route.message);
    const ask: AskUser = (question) => askUser(question, this.#client.formsDuring(request), flight, guard.log.stderr);

    const call = await guard.judge(message, ask);
    if (!call.allowed) return refusal(method, call);

    const onProgress =
      progress && ((update: JsonObject) => backend.outbox.post("notifications/progress", update, progress));
    const sentAt = performance.now();
    const reply = await backend.forward(method, route, call, { cancellation: flight, onProgress, cause: request });
    if (backend.outbox.pending) await backend.outbox.pending;

    const outcome = endingOf(reply, sentAt);
    const judging = guard.judge({ kind: "result", call: message.call, body: reply, layout: MCP_LAYOUT, outcome }, ask);
    backend.holdOutput();
    const result = await judging;
    if (!result.allowed) return refusal(method, result);

    if ("result" in reply && "result" in result.body)
      this.#resources.noteMentions(backend, reply.result, result.body.result);
    if (result.note !== undefined) this.#notesGiven.add(result.note);
    return withNote(method, await adapted(method, route, result), result.note);
  }

  #withoutNote(message: CallMessage): CallMessage {
    const args = withoutNote(message.call.args, this.#notesGiven);
    return args === message.call.args ? message : { ...message, call: { ...message.call, args } };
  }

  /** A call to a hidden tool is refused for the findings that hid it. Any other has simply failed. */
  async #rejectUnrouted({ method, params }: Incoming, { address, outcome }: Unroutable): Promise<Reply> {
    const isHidden = "allowed" in outcome;
    const call = { ...address, id: newCallId(), args: params };
    const verdict = await this.#live.guard.judge({
      kind: "unrouted",
      call,
      findings: isHidden ? blockingFindings(outcome) : [],
    });
    if (!verdict.allowed) return refusal(method, verdict);
    return isHidden ? refusal(method, outcome) : outcome;
  }
}

/** Mends what having a proxy in between would otherwise break for the client. */
function adapted(
  method: string,
  route: Route,
  { body: reply, note, decisions }: Allowed<Reply>,
): Promise<Reply> | Reply {
  if ("result" in reply) {
    if (route.qualifiedUri) return { result: withQualifiedContents(reply.result, route.qualifiedUri) };
    const isMasked = decisions.some(({ action }) => action === "redact");
    return route.tool && (isMasked || note !== undefined) ? keptValid(reply.result, route.tool, note) : reply;
  }
  const { error } = reply;
  if (error.code === ErrorCode.urlElicitationRequired) return { error: labelElicitationsIn(error, route.backend.name) };
  // We offer completion for all servers, so one without it has simply nothing to suggest.
  const cannotComplete = method === "completion/complete" && error.code === ErrorCode.methodNotFound;
  return cannotComplete ? { result: { completion: { values: [] } } } : reply;
}
