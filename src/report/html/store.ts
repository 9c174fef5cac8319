import { isCall, type LoggedCall } from "../calls.js";
import { isRoutine } from "../events.js";
import { encodeChunk, type PageFacts } from "./rows.js";

const MAX_CALLS = 150_000;
const MAX_BYTES = 128 * 1024 * 1024;
/** In characters of the log. Small, so that waiting calls are freed by the cheap, young-generation collection. */
const CHUNK_LENGTH = 128 * 1024;

interface Sealed {
  readonly json: Buffer;
  readonly calls: number;
  readonly others: number;
  readonly until: number;
}

interface Lane {
  readonly sealed: Sealed[];
  readonly waiting: LoggedCall[];
  waitingLength: number;
}

/** Holds the calls for a page. When it is full it drops the oldest of the least important kind, and counts them. */
export class PageStore {
  leftOut: PageFacts["leftOut"] = { calls: 0, others: 0, until: 0 };
  /** Indexed by `rankOf`. */
  readonly #lanes = Array.from({ length: 3 }, (): Lane => ({ sealed: [], waiting: [], waitingLength: 0 }));
  #calls = 0;
  #bytes = 0;

  add(call: LoggedCall): void {
    const lane = this.#lanes[rankOf(call)] as Lane;
    lane.waiting.push(call);
    lane.waitingLength += call.json.length;
    if (lane.waitingLength >= CHUNK_LENGTH) this.#seal(lane);
  }

  /** Each is the JSON of one chunk. */
  finish(): Buffer[] {
    for (const lane of this.#lanes) if (lane.waiting.length > 0) this.#seal(lane);
    return this.#lanes.flatMap(({ sealed }) => sealed.map(({ json }) => json));
  }

  #seal(lane: Lane): void {
    const waiting = lane.waiting.splice(0);
    const json = Buffer.from(scriptJson(encodeChunk(waiting)));
    const calls = waiting.filter(isCall).length;
    const until = Math.max(...waiting.map(({ ts }) => Date.parse(ts) || 0));
    lane.sealed.push({ json, calls, others: waiting.length - calls, until });
    lane.waitingLength = 0;
    this.#calls += calls;
    this.#bytes += json.length;
    while (this.#calls > MAX_CALLS || this.#bytes > MAX_BYTES) this.#dropOldest();
  }

  #dropOldest(): void {
    const dropped = this.#lanes.find(({ sealed }) => sealed.length > 0)?.sealed.shift() as Sealed;
    const { calls, others, until } = this.leftOut;
    this.#calls -= dropped.calls;
    this.#bytes -= dropped.json.length;
    this.leftOut = {
      calls: calls + dropped.calls,
      others: others + dropped.others,
      until: Math.max(until, dropped.until),
    };
  }
}

/** Without `<`, nothing in the data can end its element or open a comment. */
export function scriptJson(value: unknown): string {
  return JSON.stringify(value).replaceAll("<", "\\u003c");
}

function rankOf(call: LoggedCall): number {
  if (call.phase === "event") return isRoutine(call) ? 0 : 2;
  if (call.verdict !== "allowed" || call.detections.length > 0) return 2;
  return call.targets.writes === undefined ? 0 : 1;
}
