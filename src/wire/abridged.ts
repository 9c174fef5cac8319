import { isObject, isUnparsed } from "../util/json-value.js";
import { checkDepth, checkValues, reviveMarked, UNPARSED, Unparsed } from "./json.js";
import { parseInPieces } from "./json-pieces.js";
import type { Sliced } from "./slices.js";

const [QUOTE, BACKSLASH, COMMA, COLON, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,:[]{}');

/** Longer than any name or URI that the proxy reads. */
const LONG_STRING_BYTES = 16 * 1024;
/** Not counting the bulk inside it. */
const LARGE_CONTAINER_BYTES = 256 * 1024;
/** A message and its result, or a call and its arguments, always show their members. */
const SHOWN_LEVELS = 2;
/** Some ten milliseconds, if all of them are brackets and the loop is not optimised yet. */
const FOLLOWED_PER_TURN = 128 * 1024;

/** A string with its quotes, or what stands between a container's brackets. */
interface Bulk {
  readonly start: number;
  readonly end: number;
  /** With all the bulk before it. */
  readonly total: number;
  readonly hasKeys: boolean;
}

/**
 * Parses JSON but for its bulk, which is neither decoded nor checked. A long string becomes an `Unparsed`, and a large
 * list or object holds one in place of its members. So it keeps its kind.
 * Gives undefined if there is no bulk.
 */
export function* parseAbridged(
  json: Buffer,
  maxValues = Infinity,
  finder = new BulkFinder(LONG_STRING_BYTES, LARGE_CONTAINER_BYTES),
): Sliced<unknown> {
  for (let at = 0; at < json.length; ) {
    at = finder.read(json, at, Math.min(at + FOLLOWED_PER_TURN, json.length));
    checkValues(finder.commas, maxValues);
    if (at < json.length) yield;
  }
  const { found } = finder;
  if (found.length === 0) return undefined;
  const frame = found.map(({ start, hasKeys }, index) => {
    const before = json.toString("utf8", found[index - 1]?.end, start);
    return `${before}${hasKeys ? `"${UNPARSED}":` : ""}"${UNPARSED}${index}"`;
  });
  const { value } = yield* parseInPieces((frame.join("") + json.toString("utf8", found.at(-1)?.end)).trim());
  const parts = found.map(
    ({ start, end }) => new Unparsed(json.buffer as ArrayBuffer, json.byteOffset + start, end - start),
  );
  return reviveMarked(value, UNPARSED, (index) => parts[Number(index)]);
}

/** Whether a value is left unparsed, or its members may be. */
export function isBulk(value: unknown): boolean {
  return isObject(value) ? UNPARSED in value : isUnparsed(Array.isArray(value) ? value[0] : value);
}

/** Follows only quotes and brackets. The rest of the grammar is left to whoever parses the bytes. */
export class BulkFinder {
  readonly found: Bulk[] = [];
  commas = 0;
  readonly #longString: number;
  readonly #largeContainer: number;
  /** For each open container: where its members start, and how much bulk came before. */
  readonly #open: (readonly [start: number, found: number])[] = [];
  #stringStart = -1;
  #isInString = false;

  constructor(longString: number, largeContainer: number) {
    this.#longString = longString;
    this.#largeContainer = largeContainer;
  }

  /** Gives the position to go on from, which may be past `end` inside a string. */
  read(json: Buffer, from: number, end: number): number {
    let at = from;
    for (; at < end; at++) {
      if (this.#isInString) {
        at = json.indexOf(QUOTE as number, at);
        if (at === -1) return json.length;
        if (isEscaped(json, at)) continue;
        this.#isInString = false;
        if (at - this.#stringStart > this.#longString) this.#add(this.#stringStart, at + 1, false);
        continue;
      }
      const byte = json[at];
      if (byte === QUOTE) {
        this.#isInString = true;
        this.#stringStart = at;
      } else if (byte === COMMA) this.commas++;
      else if (byte === OPEN_LIST || byte === OPEN_OBJECT) {
        checkDepth(this.#open.push([at + 1, this.found.length]));
      } else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) this.#close(at, byte === CLOSE_OBJECT);
      // A key is never bulk.
      else if (byte === COLON && this.found.at(-1)?.start === this.#stringStart) this.found.pop();
    }
    return at;
  }

  #close(end: number, hasKeys: boolean): void {
    const [start, foundBefore] = this.#open.pop() ?? [end, 0];
    if (end - start <= this.#largeContainer || this.#open.length < SHOWN_LEVELS) return;
    const bulkInside = this.#totalOf(this.found.length) - this.#totalOf(foundBefore);
    if (end - start - bulkInside <= this.#largeContainer) return;
    this.found.length = foundBefore;
    this.#add(start, end, hasKeys);
  }

  #add(start: number, end: number, hasKeys: boolean): void {
    this.found.push({ start, end, hasKeys, total: this.#totalOf(this.found.length) + end - start });
  }

  #totalOf(count: number): number {
    return this.found[count - 1]?.total ?? 0;
  }
}

function isEscaped(json: Buffer, at: number): boolean {
  let backslashes = 0;
  while (json[at - backslashes - 1] === BACKSLASH) backslashes++;
  return backslashes % 2 === 1;
}
