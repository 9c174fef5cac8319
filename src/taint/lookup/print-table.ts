import { unescapedSegments } from "./escapes.js";
import type { Fingerprinter } from "./fingerprinter.js";
import { foldCase } from "./forms.js";
import { FILTER_WORDS_PER_ANCHOR, type FormPrint, filterHits, include, windowFor } from "./value-index.js";

/** An anchor, a length, and the start of the form's id. */
const ROW = 3;

/**
 * Fingerprints as flat numbers, ready to search as they come off the disk. It tells only whether a text may hold one,
 * which spares a short-lived process from building an index of thousands to find none.
 */
export interface PrintTable {
  readonly windows: readonly number[];
  readonly longestForm: number;
  readonly filter: Int32Array;
  /** Sorted by anchor. */
  readonly rows: Int32Array;
}

export function tableOf(prints: readonly FormPrint[]): PrintTable {
  const filter = new Int32Array(2 ** Math.ceil(Math.log2(FILTER_WORDS_PER_ANCHOR * prints.length + 1024)));
  for (const [anchor] of prints) include(filter, anchor);
  const rows = prints
    .toSorted((a, b) => a[0] - b[0])
    .flatMap(([anchor, length, , id]) => [anchor, length, numberOf(id)]);
  return {
    windows: [...new Set(prints.map(([, length]) => windowFor(length)))],
    longestForm: prints.reduce((longest, [, length]) => Math.max(longest, length), 0),
    filter,
    rows: Int32Array.from(rows),
  };
}

/** True wherever a `ValueIndex` of the same fingerprints would find something. */
export function mayOccurIn(whole: string, table: PrintTable, fingerprinter: Fingerprinter): boolean {
  const { windows, longestForm, filter, rows } = table;
  const holds = (text: string, window: number): boolean => {
    const hits = filterHits(text, window, fingerprinter.base, filter);
    for (let at = 0; at < hits.length; at += 2) {
      const [start, anchor] = [hits[at] as number, hits[at + 1] as number];
      let [length, id] = [0, 0];
      for (let row = firstRowOf(anchor, rows); rows[row] === anchor; row += ROW) {
        if (rows[row + 1] !== length) {
          length = rows[row + 1] as number;
          id = numberOf(fingerprinter.formIdOf(foldCase(text.slice(start, start + length))));
        }
        if (rows[row + 2] === id) return true;
      }
    }
    return false;
  };
  const texts = [whole, ...Array.from(unescapedSegments(whole, longestForm + 2), ({ text }) => text)];
  return texts.some((text) => windows.some((window) => holds(text, window)));
}

function firstRowOf(anchor: number, rows: Int32Array): number {
  let [low, high] = [0, rows.length / ROW];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((rows[middle * ROW] as number) < anchor) low = middle + 1;
    else high = middle;
  }
  return low * ROW;
}

function numberOf(id: string): number {
  let number = 0;
  for (let at = 0; at < id.length; at++) number = (Math.imul(number, 67) + id.charCodeAt(at)) | 0;
  return number;
}
