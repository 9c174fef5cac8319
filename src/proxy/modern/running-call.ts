import { checkCapability } from "../../servers/modern/capabilities.js";
import type { JsonObject } from "../../util/json-value.js";
import { Cancellation } from "../../wire/cancellation.js";
import { ErrorCode, failure, type Reply } from "../../wire/message.js";
import type { Incoming, RequestOptions, Sender } from "../../wire/peer.js";
import { type Envelope, LOG_LEVELS } from "./envelope.js";

const PLAIN_KEY = /^[\w.-]{1,64}$/;
const WITHDRAWN = failure(ErrorCode.internal, "The call ended before the client had answered.");

/** One of the requests that a call takes: the first, or a retry. */
export interface Round {
  readonly request: Incoming;
  readonly envelope: Envelope;
  readonly answers: ReadonlyMap<string, JsonObject>;
}

interface OpenQuestion {
  readonly asked: JsonObject;
  settle(reply: Reply): void;
}

/**
 * One call, across all its rounds. To the proxy it is a client that can be asked. A question ends the client's request
 * but not the call, so that nothing is judged, counted or run twice.
 */
export class RunningCall implements Sender {
  readonly cancellation = new Cancellation();
  #round: Round;
  /** Set while the client's request waits. */
  #wake: (() => void) | undefined;
  #outcome: Reply | undefined;
  #isOver = false;
  readonly #questions = new Map<string, OpenQuestion>();
  /** Answers that came with the first request. They fit only a server's own keys, never a question of the guard's. */
  readonly #answersAhead: Map<string, JsonObject>;
  #asked = 0;
  /** How many have come of several questions that belong in one result. */
  #gathered = 0;

  constructor(first: Round) {
    this.#round = first;
    this.#answersAhead = new Map(first.answers);
    this.cancellation.onCancel(() => this.#end());
  }

  get capabilities(): JsonObject {
    return this.#round.envelope.capabilities;
  }

  get isWaitingForAnswers(): boolean {
    return this.#questions.size > 0;
  }

  /** Gives the call's reply, or the questions that it waits for. One that the round has not answered is asked again. */
  async run(round: Round): Promise<Reply | { readonly inputRequests: JsonObject }> {
    this.#round = round;
    for (const [key, result] of round.answers) this.#settle(key, { result });
    round.request.cancellation.onCancel(
      (reason) => this.#wake && this.#round === round && this.cancellation.cancel(reason),
    );
    if (round.request.cancellation.reason !== undefined) this.cancellation.cancel(round.request.cancellation.reason);
    while (!this.isWaitingForAnswers || this.#gathered > 0) {
      if (this.#outcome) return this.#end(this.#outcome);
      await new Promise<void>((wake) => {
        this.#wake = wake;
      });
      this.#wake = undefined;
    }
    return { inputRequests: Object.fromEntries([...this.#questions].map(([key, { asked }]) => [key, asked])) };
  }

  finish(outcome: Reply): void {
    this.#outcome = outcome;
    this.#wake?.();
  }

  readonly progress = (update: JsonObject): void => {
    if (this.#wake) this.#round.request.progress?.(update);
  };

  async request(method: string, params: JsonObject = {}, { cancellation, slot }: RequestOptions = {}): Promise<Reply> {
    const refusal = this.#isOver ? WITHDRAWN : checkCapability(method, params, this.capabilities);
    if (refusal) return refusal;
    if (++this.#gathered >= (slot?.roundSize ?? 1)) this.#gathered = 0;
    this.#wake?.();
    const ahead = slot && this.#answersAhead.get(slot.key);
    if (ahead && this.#answersAhead.delete(slot.key)) return { result: ahead };

    const key = slot && PLAIN_KEY.test(slot.key) ? slot.key : `agent-guard/${++this.#asked}`;
    const { elicitationId: _id, ...shown } = params;
    return new Promise((settle) => {
      const question = { asked: { method, params: shown }, settle };
      this.#questions.set(key, question);
      cancellation?.onCancel(() => this.#questions.get(key) === question && this.#settle(key, WITHDRAWN));
    });
  }

  /** Of a server's notifications only a log message belongs to a request, and only to one that named a level. */
  notify(method: string, params: JsonObject = {}): void {
    const { request, envelope } = this.#round;
    if (!this.#wake || method !== "notifications/message" || envelope.logLevel === undefined) return;
    if (LOG_LEVELS.indexOf(params.level) >= LOG_LEVELS.indexOf(envelope.logLevel))
      request.sender.notify(method, params);
  }

  #settle(key: string, reply: Reply): void {
    this.#questions.get(key)?.settle(reply);
    this.#questions.delete(key);
  }

  #end(outcome: Reply = WITHDRAWN): Reply {
    this.#isOver = true;
    for (const key of this.#questions.keys()) this.#settle(key, WITHDRAWN);
    return outcome;
  }
}
