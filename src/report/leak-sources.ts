import type { Call } from "./calls.js";
import type { Latest } from "./latest.js";
import type { LeakSource, LoggedLeak } from "./leaks.js";

/** A leak's source is found if it is among this many calls before the leak. */
const REACH = 50_000;
/** Enough for a call's id, its time and a tool name of 80 characters. A longer name is cut. */
const ENTRY_BYTES = 120;
const SEPARATOR = "\0";

/** Finds the calls that leaks name as their sources, in fixed memory. */
export class LeakSources {
  readonly #leaks: Latest<LoggedLeak>;
  // A ring of twice the reach, searched whenever half of it is new. It holds bytes, because strings that live this long
  // outlast the quick collections, and the heap then grows with the log.
  readonly #ring = Buffer.alloc(2 * REACH * ENTRY_BYTES);
  #added = 0;
  #found = new Map<string, LeakSource>();

  constructor(leaks: Latest<LoggedLeak>) {
    this.#leaks = leaks;
  }

  add({ call_id, tool, ts }: Call): void {
    if (call_id === null) return;
    if (this.#added % REACH === 0) this.search();
    const at = (this.#added++ % (2 * REACH)) * ENTRY_BYTES;
    this.#ring.write(call_id + SEPARATOR + ts + SEPARATOR + tool + SEPARATOR, at, ENTRY_BYTES);
  }

  /** The sources of the leaks that are listed now, by call id. */
  search(): ReadonlyMap<string, LeakSource> {
    const wanted = new Set(this.#leaks.list().flatMap(({ detection }) => detection.source_call_id ?? []));
    this.#found = new Map([...this.#found].filter(([id]) => wanted.has(id)));
    const end = Math.min(this.#added * ENTRY_BYTES, this.#ring.length);
    for (let at = 0; at < end && this.#found.size < wanted.size; at += ENTRY_BYTES) {
      const [id = "", ts = "", tool = ""] = this.#ring.toString("utf8", at, at + ENTRY_BYTES).split(SEPARATOR, 3);
      if (wanted.has(id)) this.#found.set(id, { tool, ts });
    }
    return this.#found;
  }
}
