import { type Context, createContext, runInContext } from "node:vm";
import type { Controls } from "../guard/controls.js";
import type { Evaluation } from "../guard/evaluation.js";
import type { CallEvidence } from "../guard/evidence.js";
import { Guard, type GuardParts, type SecondJudge } from "../guard/guard.js";
import { bodyOf, type Message } from "../guard/message.js";
import { errorCode } from "../util/errors.js";
import { settlesWithin } from "../util/time.js";
import { stringifyJson } from "../wire/json.js";

/** Well short of the time after which a client gives up on a hook. */
const EVENT_MS = 10_000;
/** No project's patterns take long over so few characters, and the timer costs a thread. */
const SHORT_MESSAGE = 4096;

let context: Context | undefined;

/**
 * Some clients go on without a hook that takes too long, and a project's patterns need no approval. So where there are
 * any, an event that is not judged in time is refused.
 */
export class TimedGuard extends Guard {
  readonly #controls: Controls;
  #deadline = Number.POSITIVE_INFINITY;

  /** Inside a proxy, `second` takes over large and awkward messages. */
  constructor(parts: GuardParts, second?: SecondJudge) {
    super(parts);
    this.#controls = parts.controls;
    this.secondJudge = second && {
      ifLight: (message, evaluate) => second.ifLight(message, evaluate),
      settle: async (message, handover) => {
        const settling = second.settle(message, { ...handover, isResultApart: true });
        if (await settlesWithin(settling, this.#deadline - performance.now())) return settling;
        throw new Error("the client would not have waited for it.");
      },
    };
  }

  beginEvent(limitMs = EVENT_MS): void {
    this.#deadline = performance.now() + limitMs;
  }

  override evaluate<Sent extends Message>(message: Sent, evidence?: CallEvidence): Evaluation<Sent> {
    const evaluate = (): Evaluation<Sent> => super.evaluate(message, evidence);
    const { floors } = (this.#controls.for?.(message) ?? this.#controls).rules;
    const project = floors.find(
      ({ config: { layer, patterns } }) =>
        layer === "project" && patterns.secrets.length + patterns.injection.length > 0,
    );
    const leftMs = this.#deadline - performance.now();
    if (!project || (leftMs > 0 && stringifyJson(bodyOf(message)).length <= SHORT_MESSAGE)) return evaluate();
    try {
      context ??= createContext();
      // Nothing else in Node can interrupt a running search.
      const timeout = Math.max(Math.ceil(leftMs), 1);
      return runInContext("evaluate()", Object.assign(context, { evaluate }), { timeout });
    } catch (error) {
      if (errorCode(error) !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
      const why = `It could not be checked in time with the patterns of ${project.placeOf()}.`;
      return { message, action: "block", fault: { type: "inspection_failed", rule: "fail_closed", why } };
    }
  }
}
