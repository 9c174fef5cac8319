import type { Span } from "../detectors/finding.js";
import { MIN_LENGTH } from "./lookup/forms.js";
import { ValueIndex } from "./lookup/value-index.js";
import { type Origin, withOrigin } from "./origin.js";
import { detach, dropOldest, touch } from "./recent.js";

export interface StoreLimits {
  readonly maxValueBytes: number;
  readonly maxEntries: number;
}

/** An origin, as the user is told of it. */
export interface Source extends Origin {
  readonly label: string;
  readonly callId: string;
}

export interface TaintedValue {
  readonly value: string;
  readonly isCredential: boolean;
  readonly source: Source;
}

export interface StoredValue {
  readonly value: string;
  readonly isCredential: boolean;
  /** The first is where the value was first read. */
  readonly sources: readonly [Source, ...Source[]];
}

export interface Match extends Span {
  readonly entry: StoredValue;
}

/** At the default size this covers the longest private keys, while one blob cannot push out everything else. */
const MAX_PIECES = 16;

/** A stretch that only repeats itself, as zeros in base64 do, belongs to no one value. */
const PADDING = /^(.{1,16})\1{15,}.{0,15}$/;

/** The tainted values of a session. When it is full, the one that was read longest ago goes first. */
export class TaintStore {
  readonly #entries = new Map<string, StoredValue>();
  #index: ValueIndex | undefined;
  #hasEvicted = false;

  get size(): number {
    return this.#entries.size;
  }

  get hasEvicted(): boolean {
    return this.#hasEvicted;
  }

  /** Later values count as newer. */
  remember(values: Iterable<TaintedValue>, { maxValueBytes, maxEntries }: StoreLimits): void {
    const batch = new Map<string, StoredValue>();
    for (const { value, isCredential, source } of values) {
      for (const piece of piecesOf(value, maxValueBytes)) {
        const known = batch.get(piece) ?? this.#entries.get(piece);
        const sources = withOrigin(known?.sources, source);
        touch(batch, piece, { value: piece, isCredential: isCredential || known?.isCredential === true, sources });
      }
    }
    // What would be evicted at once is not worth copying and indexing.
    this.#evictFrom(batch, maxEntries);
    const fresh: string[] = [];
    for (const entry of batch.values()) {
      const known = this.#entries.get(entry.value);
      const value = known?.value ?? detach(entry.value);
      if (!known) fresh.push(value);
      touch(this.#entries, value, { ...entry, value });
    }
    this.#evictFrom(this.#entries, maxEntries);
    if (fresh.length > 0) this.#addToIndex(fresh);
  }

  /** In order of position. Matches may overlap, since each value has sources of its own. */
  find(text: string): Match[] {
    if (!this.#index) return [];
    const matches: Match[] = [];
    for (const { value, start, end } of this.#index.find(text)) {
      const entry = this.#entries.get(value);
      if (entry) matches.push({ start, end, entry });
    }
    return matches.sort((a, b) => a.start - b.start || b.end - a.end);
  }

  #evictFrom(entries: Map<string, StoredValue>, maxEntries: number): void {
    if (dropOldest(entries, () => entries.size > maxEntries) > 0) this.#hasEvicted = true;
  }

  /** Evicted values stay in the index until it fills up; it is then built again with room to spare. */
  #addToIndex(fresh: readonly string[]): void {
    if (this.#index && this.#index.size + fresh.length <= this.#index.capacity) {
      for (const value of fresh) this.#index.add(value);
      return;
    }
    this.#index = new ValueIndex(this.#entries.size * 1.25);
    for (const value of this.#entries.keys()) this.#index.add(value);
  }
}

/** A long value is kept in pieces, so that its tail is recognised as well as its head. */
function piecesOf(value: string, maxBytes: number): string[] {
  if (Buffer.byteLength(value) <= maxBytes) return [value];
  const size = Math.max(MIN_LENGTH, new TextEncoder().encodeInto(value, new Uint8Array(maxBytes)).read);
  const count = Math.min(MAX_PIECES, Math.ceil(value.length / size));
  const pieces = Array.from({ length: count }, (_, index) =>
    index === count - 1 ? value.slice(-size) : value.slice(index * size, (index + 1) * size),
  );
  return pieces.filter((piece) => !PADDING.test(piece));
}
