import type { ChainStatus } from "../audit/chain-status.js";
import type { LogFile } from "../audit/files.js";
import { readLinesBackwards } from "../audit/lines.js";
import { logLines, parseObject, toRecord } from "../audit/read.js";
import { ChainCheck } from "../audit/verify.js";
import { type Call, CallJoiner } from "./calls.js";
import type { Filter } from "./filter.js";
import { type Leak, Summary } from "./summary.js";

const CALLS_PER_BATCH = 64;

/** Where a value was read, and where it was sent. */
export interface LeakPath extends Leak {
  readonly count: number;
  /** Missing if that call has been rotated away. */
  readonly source: Call | undefined;
}

interface Scope {
  readonly log: string;
  /** As typed; empty if there are none. They do not apply to the chain. */
  readonly filters: string;
}

export interface Report extends Scope {
  readonly chain: ChainStatus;
  readonly summary: Summary;
  readonly leaks: readonly LeakPath[];
}

/** One pass over the log, which checks the chain and sums up the calls. */
export class Survey {
  readonly #files: readonly LogFile[];
  readonly #filter: Filter;
  readonly #scope: Scope;
  readonly #check = new ChainCheck();
  readonly #summary = new Summary();
  /** For each file, the offset at which each call's record ends, so that a leak's source can be read again. */
  readonly #callEnds = new Map<LogFile, Map<string, number>>();

  constructor(files: readonly LogFile[], filter: Filter, scope: Scope) {
    this.#scope = scope;
    this.#files = files;
    this.#filter = filter;
  }

  run(onCall?: (call: Call) => void): Report {
    for (const call of this.calls()) onCall?.(call);
    return this.report();
  }

  /** Makes the pass, and yields each call or notice that passes the filter as soon as it is complete. */
  *calls(): Generator<Call> {
    const complete: Call[] = [];
    const joiner = new CallJoiner((call) => {
      if (!this.#filter(call)) return;
      this.#summary.add(call);
      complete.push(call);
    });
    for (const file of this.#files) {
      const ends = new Map<string, number>();
      this.#callEnds.set(file, ends);
      for (const line of logLines(file)) {
        const parsed = parseObject(line.bytes);
        this.#check.add(line, parsed);
        const record = toRecord(parsed);
        if (record === undefined) continue;
        if (record.phase === "call" && record.verdict !== "blocked" && record.call_id)
          ends.set(record.call_id, line.end);
        joiner.add(record);
        if (complete.length >= CALLS_PER_BATCH) yield* complete.splice(0);
      }
    }
    joiner.finish();
    yield* complete;
  }

  /** Call it once `calls` has run to its end. */
  report(): Report {
    const leaks = this.#summary.leaks.list().map(({ latest, count }) => {
      return { ...latest, count, source: this.#findCall(latest.detection.source_call_id ?? "") };
    });
    return { ...this.#scope, chain: this.#check.finish(), summary: this.#summary, leaks };
  }

  #findCall(id: string): Call | undefined {
    for (const [file, ends] of this.#callEnds) {
      const [line] = readLinesBackwards(file.fd, ends.get(id) ?? 0);
      if (line !== undefined) return toRecord(parseObject(line.bytes));
    }
    return undefined;
  }
}
