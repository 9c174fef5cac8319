import { foldAt, INVISIBLE } from "./fold.js";

export interface HasKeywords {
  /** Three ASCII characters or more, found in any case or disguise. */
  readonly keywords: readonly string[];
}

export interface Keyword<Owner> {
  readonly owner: Owner;
  readonly folded: readonly number[];
  /** The keyword is looked up by the four characters that end at this index. */
  readonly anchor: number;
}

export interface KeywordIndex<Owner> {
  /** For each trigram of an anchor, one bit for each group of characters that may come before it. */
  readonly filter: Uint8Array;
  readonly byTrigram: ReadonlyMap<number, readonly Keyword<Owner>[]>;
}

const COMMON_FIRST = " ETNRISOA./CLDPUM-_FHGYBVW";

export function indexKeywords<Owner extends HasKeywords>(owners: readonly Owner[]): KeywordIndex<Owner> {
  const filter = new Uint8Array(1 << 18);
  const byTrigram = new Map<number, Keyword<Owner>[]>();
  for (const owner of owners) {
    for (const keyword of owner.keywords) {
      const folded = Array.from(keyword, (_, at) => foldAt(keyword, at));
      const anchor = rarestAnchor(keyword.toUpperCase());
      const gram = folded.slice(0, anchor + 1).reduce(shiftIn, 0);
      const trigram = trigramOf(gram);
      filter[trigram] = (filter[trigram] as number) | (anchor > 2 ? leadBitOf(gram) : 0xff);
      byTrigram.set(trigram, (byTrigram.get(trigram) ?? []).concat({ owner, folded, anchor }));
    }
  }
  return { filter, byTrigram };
}

/** A gram holds the last few folded characters, six bits each, with the newest lowest. */
export function shiftIn(gram: number, symbol: number): number {
  return (gram << 6) | (symbol & 63);
}

export function trigramOf(gram: number): number {
  return gram & 0x3ffff;
}

export function leadBitOf(gram: number): number {
  return 1 << ((gram >> 18) & 7);
}

/** Follows a keyword from its anchor at `at` to its first (`step` -1) or last (1) character. -1 if it is not there. */
export function trace({ folded, anchor }: Keyword<unknown>, text: string, at: number, step: -1 | 1): number {
  const goal = step === 1 ? folded.length - 1 : 0;
  const { length } = text;
  for (let position = at, index = anchor; position >= 0 && position < length; position += step) {
    const symbol = foldAt(text, position);
    if (symbol === INVISIBLE) continue;
    if (symbol !== folded[index]) break;
    if (index === goal) return position;
    index += step;
  }
  return -1;
}

/** `instruction` is better found by `ruct` than by `tion`, which would stop the sweep every few lines. */
function rarestAnchor(keyword: string): number {
  let best = 2;
  let bestRarity = -1;
  for (let at = 3; at < keyword.length; at++) {
    let rarity = 0;
    for (let back = 0; back < 4; back++) rarity += COMMON_FIRST.indexOf(keyword[at - back] as string) & 31;
    if (rarity > bestRarity) [best, bestRarity] = [at, rarity];
  }
  return best;
}
