import type { LoggedRecord } from "../audit/read.js";
import type { RecordedDetection, Verdict } from "../audit/record.js";
import type { MarkedRecord } from "./bookmarks.js";

/** How much text of calls is held while they wait for their results: about 5,000 calls. */
const MAX_OPEN_LENGTH = 3_000_000;
const GRAVITY: Readonly<Record<Verdict, number>> = { allowed: 0, warned: 1, error: 2, blocked: 3 };

/**
 * A call with its result folded in, or a notice. `phase` is that of the last record, so a blocked call whose phase is
 * `result` did reach its server.
 */
export type Call = MarkedRecord;

/** Joins each call record to its result. */
export class CallJoiner {
  readonly #onCall: (call: Call) => void;
  // Most results follow their call at once, and need no look-up.
  #newest: Call | undefined;
  // Two generations, so that the oldest calls can be given up on without a search.
  #open = new Map<string, Call[]>();
  #older = new Map<string, Call[]>();
  #openLength = 0;
  #lengthSinceResult = 0;

  constructor(onCall: (call: Call) => void) {
    this.#onCall = onCall;
  }

  add(record: Call): void {
    if (record.phase === "event") return;
    if (record.phase === "result") {
      this.#lengthSinceResult = 0;
      this.#onCall(joinResult(this.#take(record), record));
    } else if (record.phase === "notice" || wasRefused(record)) this.#onCall(record);
    else this.#await(record);
  }

  finish(): void {
    this.#shelveNewest();
    this.#ageOut();
    this.#ageOut();
  }

  #await(call: Call): void {
    this.#lengthSinceResult += call.json.length;
    // Holding calls is costly, and pointless in a part of the log that has no results at all.
    if (this.#lengthSinceResult > MAX_OPEN_LENGTH) this.#onCall(call);
    else {
      this.#shelveNewest();
      this.#newest = call;
    }
  }

  #shelveNewest(): void {
    const call = this.#newest;
    if (call === undefined) return;
    if (this.#open.get(keyOf(call))?.push(call) === undefined) this.#open.set(keyOf(call), [call]);
    this.#openLength += call.json.length;
    if (this.#openLength > MAX_OPEN_LENGTH) this.#ageOut();
  }

  #take(result: Call): Call | undefined {
    const key = keyOf(result);
    const newest = this.#newest;
    if (newest !== undefined && keyOf(newest) === key) {
      this.#newest = undefined;
      return newest;
    }
    const generation = this.#open.has(key) ? this.#open : this.#older;
    const calls = generation.get(key);
    const call = calls?.pop();
    if (calls?.length === 0) generation.delete(key);
    if (generation === this.#open) this.#openLength -= call?.json.length ?? 0;
    return call;
  }

  #ageOut(): void {
    for (const calls of this.#older.values()) for (const call of calls) this.#onCall(call);
    this.#older = this.#open;
    this.#open = new Map();
    this.#openLength = 0;
  }
}

export function joinResult(call: Call | undefined, result: Call): Call {
  if (call === undefined) return result;
  return {
    ...call,
    phase: "result",
    verdict: GRAVITY[result.verdict] > GRAVITY[call.verdict] ? result.verdict : call.verdict,
    detections: result.detections.length === 0 ? call.detections : [...call.detections, ...result.detections],
    scan_skipped: result.scan_skipped ?? call.scan_skipped,
    duration_ms: result.duration_ms,
    bookmarks: [...call.bookmarks, ...result.bookmarks],
  };
}

/** Whether a call never reached its server. */
export function wasRefused({ phase, verdict }: LoggedRecord): boolean {
  return phase !== "result" && (verdict === "blocked" || verdict === "error");
}

/** Whether a finding stopped its message, or would have outside audit-only mode. */
export function stops({ action, enforced_action }: RecordedDetection): boolean {
  return action === "block" || enforced_action === "block" || enforced_action === "ask";
}

export function wouldBeBlocked(call: LoggedRecord): boolean {
  return call.verdict !== "blocked" && call.detections.some((found) => found.enforced_action && stops(found));
}

/** What a call was aimed at, in short. */
export function describeTarget({ targets, args_summary }: LoggedRecord): string {
  const { commands = [], paths = [], hosts = [], tables = [] } = targets;
  const named = commands.join("; ") || [...paths, ...hosts].join(", ");
  // A table's name does not say what was done to it.
  return named || (tables.length > 0 ? `${tables.join(", ")}: ${args_summary}` : args_summary);
}

/** A key that is equal for calls which a reader would take for repeats. */
export function repeatKey(call: Call): string {
  const findings = call.detections.map(({ type, rule, when, matched_source }) => [type, rule, when, matched_source]);
  return JSON.stringify([call.tool, call.verdict, describeTarget(call), findings]);
}

// Records of the original Python guard have no call id: a result belongs to the session's latest call of that tool.
function keyOf(record: Call): string {
  return record.call_id ?? `${record.session_id} ${record.tool}`;
}
