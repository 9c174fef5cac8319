import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { isObject, type JsonObject } from "../../util/json-value.js";
import { ErrorCode, failure, type Reply } from "../../wire/message.js";
import type { Incoming } from "../../wire/peer.js";
import { type Envelope, withoutEnvelope } from "./envelope.js";
import { modernResult, toModernReply } from "./replies.js";
import { type Round, RunningCall } from "./running-call.js";

const MAX_WAITING_CALLS = 256;
const MAX_URL_ROUNDS = 3;

interface Waiting {
  readonly call: RunningCall;
  /** What a retry has to repeat. */
  readonly subject: unknown;
  readonly expiry: NodeJS.Timeout;
}

/**
 * Runs the requests that may end in `input_required`. A `requestState` is only the random name of a call that waits
 * here. So it cannot be forged, is bound to that call's arguments, expires, and works once.
 */
export class Rounds {
  readonly #answer: (request: Incoming) => Promise<Reply>;
  readonly #patienceMs: () => number;
  /** Oldest first. */
  readonly #waiting = new Map<unknown, Waiting>();

  constructor(answer: (request: Incoming) => Promise<Reply>, patienceMs: () => number) {
    this.#answer = answer;
    this.#patienceMs = patienceMs;
  }

  async take(request: Incoming, envelope: Envelope): Promise<Reply> {
    const { method } = request;
    const { inputResponses = {}, requestState } = request.params;
    if (!isObject(inputResponses) || !Object.values(inputResponses).every(isObject)) {
      return failure(ErrorCode.invalidParams, "inputResponses must be an object, and so must each answer in it.");
    }
    const round = { request, envelope, answers: new Map(Object.entries(inputResponses as Record<string, JsonObject>)) };
    const params = withoutEnvelope(request.params);
    const subject = [method, params.name, params.uri, params.arguments];
    const call = requestState === undefined ? this.#begin(round, params) : this.#resume(requestState, subject);
    if (!call) {
      const reason = "This requestState has expired, has been used, or belongs to another request.";
      return failure(ErrorCode.invalidParams, reason);
    }
    const outcome = await call.run(round);
    if (!("inputRequests" in outcome)) return toModernReply(method, outcome);
    return modernResult("input_required", { ...outcome, requestState: this.#hold(call, subject) });
  }

  #begin(round: Round, params: JsonObject): RunningCall {
    const call = new RunningCall(round);
    const { cancellation, progress } = call;
    const request = {
      ...round.request,
      params,
      cancellation,
      sender: call,
      progress: round.request.progress && progress,
    };
    void this.#complete(request).then((outcome) => call.finish(outcome));
    return call;
  }

  /** An older server sends the user to a URL by refusing the call, which is then made again. */
  async #complete(request: Incoming): Promise<Reply> {
    for (let round = 1; ; round++) {
      const reply = await this.#answer(request);
      const visits = round > MAX_URL_ROUNDS ? [] : urlElicitationsIn(reply);
      if (visits.length === 0) return reply;
      const answers = await Promise.all(visits.map((params) => request.sender.request("elicitation/create", params)));
      const declined = answers.find((answer) => "error" in answer || answer.result.action !== "accept");
      if (declined) return "error" in declined ? declined : reply;
    }
  }

  #hold(call: RunningCall, subject: unknown): string {
    if (this.#waiting.size === MAX_WAITING_CALLS) this.#abandon(this.#waiting.keys().next().value);
    const state = randomUUID();
    const expiry = setTimeout(() => this.#abandon(state), this.#patienceMs()).unref();
    this.#waiting.set(state, { call, subject, expiry });
    return state;
  }

  #resume(state: unknown, subject: unknown): RunningCall | undefined {
    return isDeepStrictEqual(this.#waiting.get(state)?.subject, subject) ? this.#release(state) : undefined;
  }

  #abandon(state: unknown): void {
    this.#release(state)?.cancellation.cancel("The client did not answer.");
  }

  #release(state: unknown): RunningCall | undefined {
    const waiting = this.#waiting.get(state);
    this.#waiting.delete(state);
    clearTimeout(waiting?.expiry);
    return waiting?.call;
  }
}

function urlElicitationsIn(reply: Reply): JsonObject[] {
  if (!("error" in reply) || reply.error.code !== ErrorCode.urlElicitationRequired) return [];
  const { data } = reply.error;
  const asked = isObject(data) && Array.isArray(data.elicitations) ? data.elicitations.filter(isObject) : [];
  // A form here would not have been inspected as one.
  return asked.filter(({ mode }) => mode === "url");
}
