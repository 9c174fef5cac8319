import { type Call, wasRefused } from "./calls.js";

const MAX_OPEN = 5000;

/** For `tail`, which shows records one by one: the calls whose results have not come yet. */
export class OpenCalls {
  readonly #calls = new Map<string, Call>();

  /** Gives a result the targets of its call, so that filters treat the two alike. Other records stay as they are. */
  track(record: Call): Call {
    const id = record.call_id;
    if (id === null) return record;
    if (record.phase === "call" && !wasRefused(record) && this.#calls.size < MAX_OPEN) this.#calls.set(id, record);
    const call = record.phase === "result" ? this.#calls.get(id) : undefined;
    if (call === undefined) return record;
    this.#calls.delete(id);
    return { ...record, targets: call.targets };
  }

  /** Gives up on the calls of one session, or of all. */
  abandon(session?: string): Call[] {
    const calls = [...this.#calls].filter(([, call]) => session === undefined || call.session_id === session);
    for (const [id] of calls) this.#calls.delete(id);
    return calls.map(([, call]) => call);
  }
}
