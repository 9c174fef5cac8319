import { type ChainStatus, hasLostRecords } from "../audit/chain-status.js";
import { VERDICTS, type Verdict } from "../audit/record.js";
import { type Call, isCall, wouldBeBlocked } from "./calls.js";
import { describeChain } from "./chain.js";
import { assertOneOf, compileFilter, type Filter, type Filters } from "./filter.js";
import { plural } from "./format.js";
import type { PassObserver } from "./reader.js";

/** What fails under each verdict, besides a block. A tool's own error is no warning, but can hide one. */
const FAILS: Readonly<Record<Verdict, (call: Call) => boolean>> = {
  allowed: isCall,
  warned: ({ verdict, detections }) => verdict === "warned" || detections.some(({ action }) => action === "warn"),
  error: ({ verdict }) => verdict === "error",
  blocked: () => false,
};

interface GateFailure {
  readonly exitCode: 1 | 2;
  readonly reason: string;
}

/** Decides `report --fail-on`. Only a whole, intact log can show that nothing happened. */
export class FailOnGate implements PassObserver {
  readonly #tests: readonly Filter[];
  readonly #filter: Filter;
  readonly #isOfNamedRun: Filter;
  #hasSeenRun = false;
  #calls = 0;
  #notices = 0;
  #chain: ChainStatus | undefined;

  constructor(verdicts: readonly string[], filter: Filter, { runId, session, callId }: Filters) {
    this.#tests = verdicts.map((verdict) => {
      assertOneOf("--fail-on", VERDICTS, verdict);
      return FAILS[verdict];
    });
    this.#filter = filter;
    this.#isOfNamedRun = compileFilter({ runId, session, callId });
  }

  addCall(call: Call): void {
    this.#hasSeenRun ||= this.#isOfNamedRun(call);
    if (call.phase === "event") return;
    const fails = call.verdict === "blocked" || wouldBeBlocked(call) || this.#tests.some((test) => test(call));
    if (!fails || !this.#filter(call)) return;
    if (isCall(call)) this.#calls++;
    else this.#notices++;
  }

  addChain(chain: ChainStatus): void {
    this.#chain = chain;
  }

  failure(): GateFailure | undefined {
    const doubt = this.#doubt();
    if (doubt !== undefined) return { exitCode: 2, reason: `the log cannot show a clean run. ${doubt}.` };
    const found = [
      this.#calls > 0 && plural(this.#calls, "call"),
      this.#notices > 0 && `${plural(this.#notices, "finding")} outside calls`,
    ].filter(Boolean);
    return found.length === 0 ? undefined : { exitCode: 1, reason: `failed on ${found.join(" and ")}.` };
  }

  #doubt(): string | undefined {
    const chain = this.#chain;
    if (chain === undefined) return "It was not read to its end";
    if (chain.status === "intact" && !hasLostRecords(chain)) {
      return this.#hasSeenRun ? undefined : "It holds no record with that run, session or call id";
    }
    const { title, headline } = describeChain(chain);
    return `${title}: ${headline}`;
  }
}
