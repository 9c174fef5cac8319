import type { ChainStatus } from "../audit/chain-status.js";
import { hasUnknownAccess, type LoggedCall, wouldBeBlocked } from "./calls.js";
import type { Filter } from "./filter.js";
import { LeakSources } from "./leak-sources.js";
import { type LeakPath, leakPaths } from "./leaks.js";
import type { CallReader } from "./reader.js";
import { Summary } from "./summary.js";

export interface ReportScope {
  readonly log: string;
  readonly filter: Filter;
  /** As typed; empty if there are none. They do not apply to the chain. */
  readonly filters: string;
}

export interface Report extends ReportScope {
  readonly chain: ChainStatus;
  readonly summary: Summary;
  readonly leaks: readonly LeakPath[];
  /** How many calls, whether or not they pass the filter, do not tell reads from writes. */
  readonly unknownAccess: number;
}

/** Sums up the calls that pass a filter. */
export class ReportBuilder {
  readonly #reader: CallReader;
  readonly #scope: ReportScope;
  readonly #summary = new Summary();
  readonly #sources = new LeakSources(this.#summary.leaks);
  #unknownAccess = 0;

  constructor(reader: CallReader, scope: ReportScope) {
    this.#reader = reader;
    this.#scope = scope;
  }

  run(): Report {
    for (const _block of this.blocks());
    return this.report();
  }

  /** Makes the pass, and yields what was blocked or would have been, of which there can be too much to hold. */
  *blocks(): Generator<LoggedCall> {
    for (const batch of this.#reader.batches()) {
      for (const call of batch) {
        if (call.phase === "result") this.#sources.add(call);
        if (hasUnknownAccess(call)) this.#unknownAccess++;
        if (!this.#scope.filter(call)) continue;
        this.#summary.add(call);
        if (call.phase !== "event" && (call.verdict === "blocked" || wouldBeBlocked(call))) yield call;
      }
    }
  }

  /** Call it once `blocks` has run to its end. */
  report(): Report {
    const summary = this.#summary;
    const sources = this.#sources.search();
    const leaks = leakPaths(summary.leaks, (id) => sources.get(id));
    return { ...this.#scope, chain: this.#reader.chain(), summary, leaks, unknownAccess: this.#unknownAccess };
  }
}
