import type { Verdict } from "../audit/record.js";
import { getOrMake } from "../util/lazy.js";
import { failureOf, type LoggedCall, wasRefused } from "./calls.js";

/** How much text of calls is held while they wait for their results: about 5,000 calls. */
const MAX_OPEN_LENGTH = 3_000_000;
const GRAVITY: Readonly<Record<Verdict, number>> = { allowed: 0, warned: 1, error: 2, blocked: 3 };

type Writable<T> = { -readonly [Key in keyof T]: T[Key] };

/** Joins each call record to its result. Notices and events pass as they are. */
export class CallJoiner {
  readonly #onCall: (call: LoggedCall) => void;
  // Most results follow their call at once, and need no look-up.
  #newest: LoggedCall | undefined;
  // Two generations, so that the oldest calls can be given up on without a search.
  #open = new Map<string, LoggedCall[]>();
  #older = new Map<string, LoggedCall[]>();
  #openLength = 0;
  #lengthSinceResult = 0;

  constructor(onCall: (call: LoggedCall) => void) {
    this.#onCall = onCall;
  }

  add(record: LoggedCall): void {
    if (record.phase === "result") {
      this.#lengthSinceResult = 0;
      this.#onCall(joinResult(this.#take(record), record));
    } else if (record.phase !== "call" || wasRefused(record)) this.#onCall(record);
    else this.#await(record);
  }

  finish(): void {
    this.#shelveNewest();
    this.#ageOut();
    this.#ageOut();
  }

  #await(call: LoggedCall): void {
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
    getOrMake(this.#open, keyOf(call), () => []).push(call);
    this.#openLength += call.json.length;
    if (this.#openLength > MAX_OPEN_LENGTH) this.#ageOut();
  }

  #take(result: LoggedCall): LoggedCall | undefined {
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

/** In place, since a copy of each call would slow the whole report by a third. */
function joinResult(call: Writable<LoggedCall> | undefined, result: LoggedCall): LoggedCall {
  if (call === undefined) return { ...result, failure: failureOf(result) };
  call.phase = "result";
  call.duration_ms = result.duration_ms;
  call.scan_skipped = result.scan_skipped ?? call.scan_skipped;
  if (GRAVITY[result.verdict] > GRAVITY[call.verdict]) call.verdict = result.verdict;
  if (result.detections.length > 0) call.detections = [...call.detections, ...result.detections];
  if (result.verdict === "error") call.failure = failureOf(result);
  return call;
}

// Records of the original Python guard have no call id: a result belongs to the session's latest call of that tool.
function keyOf(record: LoggedCall): string {
  return record.call_id ?? `${record.session_id} ${record.tool}`;
}
