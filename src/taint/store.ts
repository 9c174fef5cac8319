import type { Span } from "../detectors/finding.js";
import { TAG_LENGTH } from "../detectors/text/placeholder.js";
import type { Fingerprinter } from "./lookup/fingerprinter.js";
import { mayOccurIn } from "./lookup/print-table.js";
import { ValueIndex } from "./lookup/value-index.js";
import { type Origin, withOrigin } from "./origin.js";
import { dropOldest, touch } from "./recent.js";
import type { Fingerprints } from "./saved-credentials.js";
import type { JournalSummary } from "./summary.js";

/** An origin, as the user is told of it. */
export interface Source extends Origin {
  readonly label: string;
  readonly callId: string;
}

export interface StoredValue extends Fingerprints {
  readonly isCredential: boolean;
  /** The first is where the value was first read. */
  readonly sources: readonly [Source, ...Source[]];
  /** When it is forgotten. Never, if this session has read it. */
  readonly expires: number;
  /** Until when the user's other guards know it. */
  readonly savedUntil: number;
}

export interface Match extends Span {
  readonly stored: StoredValue;
}

/** Far more than a week of work reads. */
const MAX_CREDENTIALS = 50_000;

/** Tainted values, as fingerprints. Credentials are kept apart, so that no amount of other values can evict one. */
export class TaintStore {
  /** True once a value has been dropped for want of room. */
  hasEvicted = false;

  /** Saved values that are not in it yet. It loads them when a message needs one. */
  unread: { readonly summaries: readonly JournalSummary[]; load(): void } | undefined;

  readonly #fingerprinter: Fingerprinter;
  /** Both by id, and oldest first. */
  readonly #credentials = new Map<string, StoredValue>();
  readonly #others = new Map<string, StoredValue>();
  #index: ValueIndex<string>;
  /** What the index holds, evicted values too, and the tags of the credentials among them. */
  readonly #indexed = new Set<string>();
  readonly #tags = new Set<string>();
  #hasMasked = false;

  constructor(fingerprinter: Fingerprinter) {
    this.#fingerprinter = fingerprinter;
    this.#index = new ValueIndex(fingerprinter);
  }

  get size(): number {
    const unread = this.unread?.summaries.reduce((sum, { credentials, others }) => sum + credentials + others, 0);
    return this.#credentials.size + this.#others.size + (unread ?? 0);
  }

  get credentialCount(): number {
    this.unread?.load();
    return this.#credentials.size;
  }

  /** Whether any value is to be masked where it comes again. If none is, results need no search. */
  get hasMasked(): boolean {
    return this.#hasMasked || this.unread?.summaries.some(({ hasMasked }) => hasMasked) === true;
  }

  get(id: string): StoredValue | undefined {
    this.unread?.load();
    return this.#credentials.get(id) ?? this.#others.get(id);
  }

  /** The values that are kept with the credentials, or the others: by id, and oldest first. */
  entries(isProtected: boolean): ReadonlyMap<string, StoredValue> {
    this.unread?.load();
    return isProtected ? this.#credentials : this.#others;
  }

  /** Whether a placeholder with this tag may stand for a credential that was read. */
  hasTag(tag: string): boolean {
    this.unread?.load();
    return this.#tags.has(tag);
  }

  /** Adds a value, or joins it to what is known of it. A protected one is kept with the credentials. */
  put(value: StoredValue, isProtected: boolean): void {
    const { id } = value;
    const known = this.get(id);
    const stored = known ? joined(known, value) : value;
    const kept = isProtected || this.#credentials.has(id) ? this.#credentials : this.#others;
    this.#others.delete(id);
    touch(kept, id, stored);
    this.#addToIndex(stored);
  }

  /** Drops the values that were read longest ago. */
  evict(maxOthers: number): void {
    const dropped =
      dropOldest(this.#others, () => this.#others.size > maxOthers) +
      dropOldest(this.#credentials, () => this.#credentials.size > MAX_CREDENTIALS);
    if (dropped > 0) this.hasEvicted = true;
    if (this.#indexed.size <= 2 * this.size) return;
    this.#index = new ValueIndex(this.#fingerprinter);
    this.#indexed.clear();
    this.#tags.clear();
    for (const stored of [...this.#credentials.values(), ...this.#others.values()]) this.#addToIndex(stored);
  }

  /** In order of position. Matches may overlap, since each value has sources of its own. */
  find(text: string, minLength?: number): Match[] {
    if (this.unread?.summaries.some((summary) => mayOccurIn(text, summary, this.#fingerprinter))) this.unread.load();
    const matches: Match[] = [];
    for (const { item, start, end } of this.#index.find(text, minLength)) {
      const stored = this.get(item);
      if (stored && stored.expires > Date.now()) matches.push({ start, end, stored });
    }
    return matches.sort((a, b) => a.start - b.start || b.end - a.end);
  }

  #addToIndex({ id, prints, isCredential, maskedAs }: StoredValue): void {
    if (!this.#indexed.has(id)) this.#index.add(prints, id);
    this.#indexed.add(id);
    if (isCredential) this.#tags.add(id.slice(0, TAG_LENGTH));
    if (maskedAs !== undefined) this.#hasMasked = true;
  }
}

function joined(known: StoredValue, again: StoredValue): StoredValue {
  return {
    ...known,
    isCredential: known.isCredential || again.isCredential,
    maskedAs: known.maskedAs ?? again.maskedAs,
    name: known.name ?? again.name,
    sources: again.sources.reduce(withOrigin<Source>, known.sources),
    expires: Math.max(known.expires, again.expires),
    savedUntil: Math.max(known.savedUntil, again.savedUntil),
  };
}
