import { codeAt } from "./chars.js";
import { CodeUnits } from "./code-units.js";
import { foldAt, INVISIBLE } from "./fold.js";
import {
  type HasKeywords,
  indexKeywords,
  type Keyword,
  leadBitOf,
  shiftIn,
  tetragramOf,
  trace,
  trigramOf,
} from "./keywords.js";

/** The fewest base64 or hex characters in a row that could hide anything. */
const MIN_RUN = 24;
const BASE64 = /[\w+/-]/;

const CHUNK = 4096;

export interface PrefilterListener<Owner> {
  onKeyword(owner: Owner, start: number, end: number): void;
  /** A run of characters that may be base64 or hex. */
  onRun(start: number, end: number): void;
}

export type Prefilter<Owner> = (text: string, listener: PrefilterListener<Owner>) => void;

/** Where the loop has got to, and what it saw in its last chunk. */
interface Cursor {
  gram: number;
  run: number;
  /** Pairs: a position, then either the four characters that end there or minus the length of the run that ends before it. */
  marks: number[];
}

/**
 * The keyword prefilter, and the only code that reads every character. It finds all keywords, in any case or disguise,
 * and all runs of base64 or hex, at a cost that does not depend on how many keywords there are. Rules then run their
 * patterns only around those hits.
 */
export function createPrefilter<Owner extends HasKeywords>(owners: readonly Owner[]): Prefilter<Owner> {
  const { filter, keywordsAt } = indexKeywords(owners);
  const markChunk = createMarker(filter);
  return function prefilter(text, listener) {
    const cursor: Cursor = { gram: 0, run: 0, marks: [] };
    for (let offset = 0; offset < text.length; offset += CHUNK) {
      markChunk(text, offset, cursor);
      const { marks } = cursor;
      if (marks.length > 0) cursor.marks = [];
      for (let index = 0; index < marks.length; index += 2) {
        const at = marks[index] as number;
        const mark = marks[index + 1] as number;
        if (mark < 0) listener.onRun(at + mark, at);
        else for (const keyword of keywordsAt(mark)) confirm(keyword, text, at, listener);
      }
    }
    if (cursor.run >= MIN_RUN) listener.onRun(text.length - cursor.run, text.length);
  };
}

/** The tables are constants of a closure, which V8 compiles into the loop. That doubles its speed. */
function createMarker(filter: Uint8Array): (text: string, offset: number, cursor: Cursor) => void {
  const minRun = MIN_RUN;
  const marks = new Int32Array(CHUNK * 4);
  const chunk = new CodeUnits(CHUNK);
  const { units } = chunk;
  /** 0 for a character not met yet, 1 if invisible, else 64 and six bits of its fold; negative if it is base64. */
  const classes = new Int8Array(0x10000);

  /** The hot loop. It stops at a character that it does not know, because a call inside would halve its speed. */
  const markKnown = (from: number, count: number, offset: number, cursor: Cursor): number => {
    let { gram, run } = cursor;
    let at = from;
    let size = 0;
    for (; at < count; at++) {
      const kind = classes[units[at] as number] as number;
      if (kind === 0) break;
      // Masking rather than branching, because the processor cannot predict where words end.
      const longer = (run + 1) & (kind >> 7);
      if (run - longer >= minRun) {
        marks[size++] = offset + at;
        marks[size++] = -run;
      }
      run = longer;
      if (kind === 1) continue;
      gram = shiftIn(gram, kind);
      if ((filter[trigramOf(gram)] as number) & leadBitOf(gram)) {
        marks[size++] = offset + at;
        marks[size++] = tetragramOf(gram);
      }
    }
    for (let index = 0; index < size; index++) cursor.marks.push(marks[index] as number);
    cursor.gram = gram;
    cursor.run = run;
    return at;
  };

  const learn = (text: string, index: number, at: number): void => {
    const symbol = foldAt(text, index);
    // What the first half of a surrogate pair means depends on the second, so the pair's fold is stored instead.
    const code = codeAt(text, index) >> 10 === 0x36 ? symbol : codeAt(text, index);
    units[at] = code;
    classes[code] ||= symbol === INVISIBLE ? 1 : (BASE64.test(String.fromCharCode(code)) ? 192 : 64) | (symbol & 63);
  };

  return function markChunk(text, offset, cursor) {
    const count = chunk.load(text, offset);
    for (let at = markKnown(0, count, offset, cursor); at < count; at = markKnown(at, count, offset, cursor)) {
      learn(text, offset + at, at);
    }
  };
}

function confirm<Owner>(keyword: Keyword<Owner>, text: string, at: number, listener: PrefilterListener<Owner>): void {
  const first = trace(keyword, text, at, -1);
  const last = first === -1 ? -1 : trace(keyword, text, at, 1);
  if (last !== -1) for (const owner of keyword.owners) listener.onKeyword(owner, first, last + 1);
}
