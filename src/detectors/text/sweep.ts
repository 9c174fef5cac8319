import { FOLDED, foldAt, INVISIBLE, SPACE } from "./fold.js";

/** The fewest base64 or hex characters in a row that could hide anything. */
const MIN_RUN = 24;

// All ones for the characters of base64, in either alphabet, and zero for the rest.
const RUN_MASKS = new Int8Array(0x10000);
for (const char of "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/-_") {
  RUN_MASKS[char.charCodeAt(0)] = -1;
}

// A gram holds the last few folded characters, six bits each, with the newest lowest.
const TRIGRAM = (1 << 18) - 1;

export interface SweepListener<Owner> {
  onKeyword(owner: Owner, start: number, end: number): void;
  /** A run of characters that may be base64 or hex. */
  onRun(start: number, end: number): void;
}

interface Keyword<Owner> {
  readonly folded: readonly number[];
  readonly owner: Owner;
}

/**
 * The only code that reads every character. It finds all keywords, in any case or disguise, and all encoded runs,
 * at a cost that does not depend on how many keywords there are. Patterns then run only where it points.
 */
export class Sweep<Owner extends { readonly keywords: readonly string[] }> {
  /** For each trigram that ends a keyword, one bit for each group of characters that may come before it. */
  readonly #filter = new Uint8Array(TRIGRAM + 1);
  readonly #byTrigram = new Map<number, Keyword<Owner>[]>();

  constructor(owners: readonly Owner[]) {
    for (const owner of owners) {
      for (const keyword of owner.keywords) this.#add(keyword, owner);
    }
  }

  run(text: string, listener: SweepListener<Owner>): void {
    const filter = this.#filter;
    const folded = FOLDED;
    const masks = RUN_MASKS;
    const { length } = text;
    let gram = 0;
    let run = 0;
    for (let at = 0; at < length; at++) {
      const code = text.charCodeAt(at);
      // Masking rather than branching, because the processor cannot predict where words end.
      const longer = (run + 1) & (masks[code] as number);
      if (run - longer >= MIN_RUN) listener.onRun(at - run, at);
      run = longer;

      let symbol = folded[code] as number;
      if (symbol < SPACE) {
        symbol = foldAt(text, at);
        if (symbol === INVISIBLE) continue;
      }
      gram = (gram << 6) | (symbol & 63);
      if ((filter[gram & TRIGRAM] as number) & leadBit(gram)) this.#confirm(text, at, gram, listener);
    }
    if (run >= MIN_RUN) listener.onRun(length - run, length);
  }

  #add(keyword: string, owner: Owner): void {
    const folded: number[] = [];
    let gram = 0;
    for (let at = 0; at < keyword.length; at++) {
      const symbol = foldAt(keyword, at);
      folded.push(symbol);
      gram = (gram << 6) | (symbol & 63);
    }
    const trigram = gram & TRIGRAM;
    this.#filter[trigram] = (this.#filter[trigram] as number) | (folded.length > 3 ? leadBit(gram) : 0xff);
    this.#byTrigram.set(trigram, [...(this.#byTrigram.get(trigram) ?? []), { folded, owner }]);
  }

  #confirm(text: string, last: number, gram: number, listener: SweepListener<Owner>): void {
    for (const { folded, owner } of this.#byTrigram.get(gram & TRIGRAM) as Keyword<Owner>[]) {
      const start = startOf(folded, text, last);
      if (start !== -1) listener.onKeyword(owner, start, last + 1);
    }
  }
}

function leadBit(gram: number): number {
  return 1 << ((gram >> 18) & 7);
}

/** Where the keyword starts if its last character is at `last`, or -1. */
function startOf(keyword: readonly number[], text: string, last: number): number {
  let index = keyword.length - 1;
  for (let at = last; at >= 0; at--) {
    const symbol = foldAt(text, at);
    if (symbol === INVISIBLE) continue;
    if (symbol !== keyword[index]) break;
    if (index-- === 0) return at;
  }
  return -1;
}
