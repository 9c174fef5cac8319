import type { ChainStatus } from "../audit/chain-status.js";
import type { LogFile } from "../audit/files.js";
import { logLines, parseObject, toRecord } from "../audit/read.js";
import { ChainCheck } from "../audit/verify.js";
import type { LoggedCall } from "./calls.js";
import { withDetails } from "./events.js";
import { CallJoiner } from "./joiner.js";

const CALLS_PER_BATCH = 64;

/** Sees all that a pass over the log finds, so that it needs no pass of its own. */
export interface PassObserver {
  addCall(call: LoggedCall): void;
  addChain(chain: ChainStatus): void;
}

/** One pass over the log, which checks the chain and joins calls to their results. */
export class CallReader {
  readonly #files: readonly LogFile[];
  readonly #check = new ChainCheck();
  readonly #observer: PassObserver | undefined;

  constructor(files: readonly LogFile[], observer?: PassObserver) {
    this.#files = files;
    this.#observer = observer;
  }

  /** Yields calls, notices and events as they become complete. Batches cost less than a yield for each. */
  *batches(): Generator<LoggedCall[]> {
    const complete: LoggedCall[] = [];
    const joiner = new CallJoiner((call) => {
      this.#observer?.addCall(call);
      complete.push(call);
    });
    for (const file of this.#files) {
      for (const line of logLines(file)) {
        const json = line.bytes.toString();
        const parsed = parseObject(json);
        this.#check.add(line, parsed);
        const record = toRecord(json, parsed);
        if (record !== undefined) joiner.add(withDetails(record));
        if (complete.length >= CALLS_PER_BATCH) yield complete.splice(0);
      }
    }
    joiner.finish();
    yield complete;
  }

  /** Call it once `batches` has run to its end. */
  chain(): ChainStatus {
    const chain = this.#check.finish();
    this.#observer?.addChain(chain);
    return chain;
  }
}
