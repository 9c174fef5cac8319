import type { Span } from "../../detectors/finding.js";
import { unescapedSegments } from "./escapes.js";
import { type Form, formsOf, MIN_LENGTH, matchForm } from "./forms.js";

interface Occurrence extends Span {
  readonly value: string;
}

/** A form is filed under the hash of this many characters at most, which bounds the work at any one position. */
const KEY_LENGTH = 96;
/** Setting this bit folds the case of ASCII letters. */
const FOLD = 0x20;
const FILTER_WORDS_PER_VALUE = 4;

/**
 * Finds many values, plain or encoded, in one pass whose cost does not depend on how many there are.
 *
 * A Bloom filter of each form's first six characters rejects nearly every position. At the others the hash grows a
 * character at a time, for as long as a second filter knows the prefix (asked at 12, 24 and 48 characters), and is
 * looked up wherever a form may end. So values that begin alike, as addresses and keys do, are never tried one by one.
 */
export class ValueIndex {
  /** The filters grow less selective past this many values. */
  readonly capacity: number;
  readonly #heads: Int32Array;
  readonly #prefixes: Int32Array;
  readonly #valuesByKey = new Map<number, string[]>();
  /** Encoded forms are not kept between searches. Each search computes them once for each value that it meets. */
  readonly #formsInUse = new Map<string, Form[]>();
  #size = 0;
  #longestForm = 0;

  constructor(capacity: number) {
    this.capacity = 2 ** Math.ceil(Math.log2(Math.max(capacity, 256)));
    this.#heads = new Int32Array(this.capacity * FILTER_WORDS_PER_VALUE);
    this.#prefixes = new Int32Array(this.capacity * FILTER_WORDS_PER_VALUE * 2);
  }

  get size(): number {
    return this.#size;
  }

  add(value: string): void {
    this.#size++;
    for (const { text } of formsOf(value)) {
      this.#longestForm = Math.max(this.#longestForm, text.length);
      const bytes = lowBytes(text.slice(0, KEY_LENGTH));
      include(this.#heads, hashHead(bytes.readInt32LE(0), bytes.readUInt16LE(4)));
      const key = this.#fileKey(bytes);
      const values = this.#valuesByKey.get(key);
      if (values === undefined) this.#valuesByKey.set(key, [value]);
      else if (values.at(-1) !== value) values.push(value);
    }
  }

  /** Occurrences may overlap or repeat, and come in no order. */
  find(text: string): Occurrence[] {
    if (text.length < MIN_LENGTH) return [];
    const found = this.#findWritten(text);
    // One character beyond the longest form shows whether a word runs on.
    for (const segment of unescapedSegments(text, this.#longestForm + 2)) {
      for (const occurrence of this.#findWritten(segment.text)) {
        found.push({ value: occurrence.value, ...segment.locate(occurrence) });
      }
    }
    if (this.#formsInUse.size > 0) this.#formsInUse.clear();
    return found;
  }

  #fileKey(bytes: Buffer): number {
    let hash = 0;
    for (let length = 1, checkpoint = 2 * MIN_LENGTH; length <= bytes.length; length++) {
      hash = extend(hash, bytes[length - 1] as number);
      if (length !== checkpoint) continue;
      include(this.#prefixes, hash);
      checkpoint *= 2;
    }
    include(this.#prefixes, hash);
    return smallInteger(hash);
  }

  #findWritten(text: string): Occurrence[] {
    const found: Occurrence[] = [];
    const bytes = lowBytes(text);
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    for (let at = nextHead(this.#heads, view, 0); at !== -1; at = nextHead(this.#heads, view, at + 1)) {
      this.#follow(text, bytes, at, found);
    }
    return found;
  }

  #follow(text: string, bytes: Buffer, start: number, found: Occurrence[]): void {
    const limit = Math.min(KEY_LENGTH, bytes.length - start);
    let hash = 0;
    for (let length = 1, checkpoint = 2 * MIN_LENGTH; length <= limit; length++) {
      hash = extend(hash, bytes[start + length - 1] as number);
      if (length < MIN_LENGTH) continue;
      const known = mayHold(this.#prefixes, hash);
      if (known) this.#confirm(smallInteger(hash), text, start, found);
      if (length !== checkpoint) continue;
      if (!known) return;
      checkpoint *= 2;
    }
  }

  #confirm(key: number, text: string, start: number, found: Occurrence[]): void {
    for (const value of this.#valuesByKey.get(key) ?? []) {
      const forms = this.#formsInUse.get(value) ?? formsOf(value);
      this.#formsInUse.set(value, forms);
      for (const form of forms) {
        const span = matchForm(form, text, start);
        if (span) found.push({ value, ...span });
      }
    }
  }
}

/** The hot loop: the first position from `from` on where some form may begin, or -1. */
function nextHead(heads: Int32Array, view: DataView, from: number): number {
  const last = view.byteLength - MIN_LENGTH;
  for (let at = from; at <= last; at++) {
    if (mayHold(heads, hashHead(view.getInt32(at, true), view.getUint16(at + 4, true)))) return at;
  }
  return -1;
}

/** One byte for each UTF-16 unit, so that positions carry over. Characters that then look alike fail `matchForm`. */
function lowBytes(text: string): Buffer {
  return Buffer.from(text, "latin1");
}

function hashHead(firstFour: number, nextTwo: number): number {
  return mix(Math.imul(firstFour | (FOLD * 0x01010101), 0x85ebca6b) + (nextTwo | (FOLD * 0x0101)));
}

function extend(hash: number, byte: number): number {
  return mix(hash + (byte | FOLD));
}

function mix(number: number): number {
  const product = Math.imul(number, 0x9e3779b1);
  return product ^ (product >>> 15);
}

/** V8 keeps these unboxed, which makes them cheap as keys. */
function smallInteger(hash: number): number {
  return hash >> 1;
}

function include(filter: Int32Array, hash: number): void {
  const word = hash & (filter.length - 1);
  filter[word] = (filter[word] as number) | bitsOf(hash);
}

function mayHold(filter: Int32Array, hash: number): boolean {
  const bits = bitsOf(hash);
  return ((filter[hash & (filter.length - 1)] as number) & bits) === bits;
}

function bitsOf(hash: number): number {
  return (1 << (hash >>> 27)) | (1 << (hash >>> 22));
}
