import type { Call } from "./calls.js";
import type { Latest } from "./latest.js";
import type { Leak, Source } from "./leaks.js";

/** A leak's source is found if it is among this many calls before the leak. */
const REACH = 50_000;

/** Finds the calls that leaks name as their sources, in bounded memory. */
export class LeakSources {
  readonly #leaks: Latest<Leak>;
  // A ring of twice the reach, searched whenever half of it is new. Arrays fill much faster than a map.
  readonly #ids: string[] = [];
  readonly #tools: string[] = [];
  readonly #times: string[] = [];
  #added = 0;
  #found = new Map<string, Source>();

  constructor(leaks: Latest<Leak>) {
    this.#leaks = leaks;
  }

  add({ call_id, tool, ts }: Call): void {
    if (call_id === null) return;
    if (this.#added % REACH === 0) this.search();
    const at = this.#added++ % (2 * REACH);
    this.#ids[at] = call_id;
    this.#tools[at] = tool;
    this.#times[at] = ts;
  }

  /** The sources of the leaks that are listed now, by call id. */
  search(): ReadonlyMap<string, Source> {
    const wanted = new Set(this.#leaks.list().flatMap(({ detection }) => detection.source_call_id ?? []));
    if (wanted.size === 0) return this.#found;
    this.#found = new Map([...this.#found].filter(([id]) => wanted.has(id)));
    this.#ids.forEach((id, at) => {
      if (wanted.has(id)) this.#found.set(id, { tool: this.#tools[at] as string, ts: this.#times[at] as string });
    });
    return this.#found;
  }
}
