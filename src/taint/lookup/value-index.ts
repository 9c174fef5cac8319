import type { Span } from "../../detectors/finding.js";
import { CodeUnits } from "../../detectors/text/code-units.js";
import { exert } from "../../util/effort.js";
import { unescapedSegments } from "./escapes.js";
import type { Fingerprinter } from "./fingerprinter.js";
import { coveredBy, type Encoding, foldCase, formsOf, MIN_LENGTH } from "./forms.js";

/** All that is kept of one form of a value. */
export type FormPrint = readonly [anchor: number, length: number, encoding: Encoding, id: string];

export interface ValueMatch<Item> extends Span {
  readonly item: Item;
}

/** A form's anchor covers the longest of these that fits, so that keys with one prefix still differ in it. */
const WINDOWS = [24, 12, MIN_LENGTH];
const CHUNK = new CodeUnits(4096);
export const FILTER_WORDS_PER_ANCHOR = 2;

export function printsOf(value: string, fingerprinter: Fingerprinter): FormPrint[] {
  return formsOf(value).map(({ text, encoding }) => {
    let hash = 0;
    for (let at = 0; at < windowFor(text.length); at++) hash = extend(hash, fingerprinter.base, text.charCodeAt(at));
    return [anchorOf(hash), text.length, encoding, fingerprinter.formIdOf(foldCase(text))];
  });
}

/**
 * Finds many values, plain or encoded, from their fingerprints alone. The cost does not depend on how many there are.
 *
 * It is a Rabin-Karp search. A rolling hash of the next few characters, the anchor, is looked up at each position,
 * and a Bloom filter rejects nearly all. Where an anchor is known, it gives the lengths at which to try the full hash.
 */
export class ValueIndex<Item> {
  readonly #fingerprinter: Fingerprinter;
  readonly #lengthsByAnchor = new Map<number, number[]>();
  readonly #formsById = new Map<string, { readonly encoding: Encoding; readonly item: Item }[]>();
  readonly #windows = new Set<number>();
  #filter = new Int32Array(1024);
  #longestForm = 0;

  constructor(fingerprinter: Fingerprinter) {
    this.#fingerprinter = fingerprinter;
  }

  add(prints: readonly FormPrint[], item: Item): void {
    for (const [anchor, length, encoding, id] of prints) {
      const lengths = this.#lengthsByAnchor.get(anchor);
      if (!lengths) this.#lengthsByAnchor.set(anchor, [length]);
      else if (!lengths.includes(length)) lengths.push(length);
      this.#formsById.set(id, (this.#formsById.get(id) ?? []).concat({ encoding, item }));
      this.#windows.add(windowFor(length));
      this.#longestForm = Math.max(this.#longestForm, length);
      include(this.#filter, anchor);
    }
    if (this.#lengthsByAnchor.size * FILTER_WORDS_PER_ANCHOR <= this.#filter.length) return;
    this.#filter = new Int32Array(this.#filter.length * 4);
    for (const anchor of this.#lengthsByAnchor.keys()) include(this.#filter, anchor);
  }

  /** They may overlap or repeat, and come in no order. Forms under `minLength` may be left out. */
  find(text: string, minLength = MIN_LENGTH): ValueMatch<Item>[] {
    if (text.length < minLength || this.#windows.size === 0) return [];
    const found = this.#findWritten(text, minLength);
    // One character beyond the longest form shows whether a word runs on.
    for (const segment of unescapedSegments(text, this.#longestForm + 2)) {
      for (const { item, ...span } of this.#findWritten(segment.text, minLength)) {
        found.push({ item, ...segment.locate(span) });
      }
    }
    return found;
  }

  #findWritten(text: string, minLength: number): ValueMatch<Item>[] {
    exert(text.length / 100);
    const found: ValueMatch<Item>[] = [];
    for (const window of this.#windows) {
      if (window < windowFor(minLength)) continue;
      const hits = filterHits(text, window, this.#fingerprinter.base, this.#filter);
      for (let at = 0; at < hits.length; at += 2)
        this.#confirm(text, hits[at] as number, hits[at + 1] as number, found);
    }
    return found;
  }

  #confirm(text: string, start: number, anchor: number, found: ValueMatch<Item>[]): void {
    for (const length of this.#lengthsByAnchor.get(anchor) ?? []) {
      const end = start + length;
      if (end > text.length) continue;
      exert(10);
      const id = this.#fingerprinter.formIdOf(foldCase(text.slice(start, end)));
      for (const { encoding, item } of this.#formsById.get(id) ?? []) {
        const span = coveredBy(encoding, text, { start, end });
        if (span) found.push({ item, ...span });
      }
    }
  }
}

/** Gives pairs, in one list: a position that the filter lets through, and the anchor there. */
export function filterHits(text: string, window: number, base: number, filter: Int32Array): number[] {
  const hits: number[] = [];
  // Chunks overlap, so that each window lies whole in one.
  for (let offset = 0; offset + window <= text.length; offset += CHUNK.units.length - window + 1) {
    addHits(hits, offset, CHUNK.load(text, offset), window, base, filter);
  }
  return hits;
}

/** The hot loop. */
function addHits(
  hits: number[],
  offset: number,
  count: number,
  window: number,
  base: number,
  filter: Int32Array,
): void {
  const { units } = CHUNK;
  let hash = 0;
  let oldestWeight = 1;
  for (let at = 0; at < window - 1; at++) {
    hash = extend(hash, base, units[at] as number);
    oldestWeight = Math.imul(oldestWeight, base);
  }
  for (let start = 0, last = window - 1; last < count; start++, last++) {
    hash = extend(hash, base, units[last] as number);
    const anchor = anchorOf(hash);
    if (mayHold(filter, anchor)) hits.push(offset + start, anchor);
    hash = (hash - Math.imul(folded(units[start] as number), oldestWeight)) | 0;
  }
}

export function windowFor(length: number): number {
  return WINDOWS.find((window) => window <= length) ?? MIN_LENGTH;
}

function extend(hash: number, base: number, code: number): number {
  return (Math.imul(hash, base) + folded(code)) | 0;
}

/** Setting this bit folds the case of ASCII letters. */
function folded(code: number): number {
  return code | 0x20;
}

/** Mixes the bits, and keeps 30: V8 holds such a number unboxed, which makes it cheap as a key. */
function anchorOf(hash: number): number {
  return Math.imul(hash ^ (hash >>> 15), 0x9e3779b1) >>> 2;
}

export function include(filter: Int32Array, anchor: number): void {
  const word = anchor & (filter.length - 1);
  filter[word] = (filter[word] as number) | (1 << (anchor >>> 25)) | (1 << (anchor >>> 20));
}

function mayHold(filter: Int32Array, anchor: number): boolean {
  const word = filter[anchor & (filter.length - 1)] as number;
  return ((word >>> (anchor >>> 25)) & (word >>> (anchor >>> 20)) & 1) === 1;
}

/** An index of a few values that are at hand, for one message. */
export function indexOfValues(values: Iterable<string>, fingerprinter: Fingerprinter): ValueIndex<string> {
  const index = new ValueIndex<string>(fingerprinter);
  for (const value of values) index.add(printsOf(value, fingerprinter), value);
  return index;
}
