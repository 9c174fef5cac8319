import { foldAt, INVISIBLE } from "./fold.js";

export interface HasKeywords {
  /** Three ASCII characters or more, found in any case or disguise. */
  readonly keywords: readonly string[];
}

export interface Keyword<Owner> {
  /** Several rules may share a keyword, which is then traced once. */
  readonly owners: readonly Owner[];
  readonly folded: Uint8Array;
  /** The keyword is looked up by the four characters that end at this index. */
  readonly anchor: number;
}

interface KeywordIndex<Owner> {
  /** For each trigram of an anchor, one bit for each group of characters that may come before it. */
  readonly filter: Uint8Array;
  /** The keywords whose anchor is these four characters. */
  keywordsAt(tetragram: number): readonly Keyword<Owner>[];
}

const NONE: readonly never[] = [];

const COMMON_FIRST = " ETNRISOA./CLDPUM-_FHGYBVW";
const RARITIES = new Uint8Array(128).fill(COMMON_FIRST.length);
for (const [rank, code] of Buffer.from(COMMON_FIRST).entries()) RARITIES[code] = rank;

export function indexKeywords<Owner extends HasKeywords>(owners: readonly Owner[]): KeywordIndex<Owner> {
  const filter = new Uint8Array(1 << 18);
  const byTrigram = new Map<number, Keyword<Owner>[]>();
  const byTetragram = new Map<number, Keyword<Owner>[]>();
  const keywordsAt = (gram: number): readonly Keyword<Owner>[] =>
    byTetragram.get(gram) ?? byTrigram.get(trigramOf(gram)) ?? NONE;
  const add = (owners: Owner[], keyword: string): void => {
    const folded = Buffer.from(keyword);
    const anchor = rarestAnchor(folded);
    let gram = 0;
    for (let at = 0; at <= anchor; at++) gram = tetragramOf(shiftIn(gram, folded[at] as number));
    const trigram = trigramOf(gram);
    filter[trigram] = (filter[trigram] as number) | (anchor > 2 ? leadBitOf(gram) : 0xff);
    (anchor > 2 ? byTetragram : byTrigram).set(gram, keywordsAt(gram).concat({ owners, folded, anchor }));
  };
  // Those of three characters come first, so that the list of a longer anchor that ends in one takes it in.
  ownersByKeyword(owners, (keyword) => keyword.length === 3).forEach(add);
  ownersByKeyword(owners, (keyword) => keyword.length > 3).forEach(add);
  return { filter, keywordsAt };
}

function ownersByKeyword<Owner extends HasKeywords>(
  owners: readonly Owner[],
  isWanted: (keyword: string) => boolean,
): Map<string, Owner[]> {
  const byKeyword = new Map<string, Owner[]>();
  for (const owner of owners) {
    for (const keyword of owner.keywords.filter(isWanted)) {
      const upper = keyword.toUpperCase();
      byKeyword.set(upper, (byKeyword.get(upper) ?? []).concat(owner));
    }
  }
  return byKeyword;
}

/** An n-gram packed in an integer: the last few folded characters, six bits each, with the newest lowest. */
export function shiftIn(gram: number, symbol: number): number {
  return (gram << 6) | (symbol & 63);
}

export function trigramOf(gram: number): number {
  return gram & 0x3ffff;
}

export function tetragramOf(gram: number): number {
  return gram & 0xffffff;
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

/** `instruction` is better found by `ruct` than by `tion`, which would hit in the prefilter every few lines. */
function rarestAnchor(folded: Uint8Array): number {
  let best = 2;
  let bestRarity = -1;
  let rarity = 0;
  for (let at = 0; at < folded.length; at++) {
    rarity += RARITIES[folded[at] as number] as number;
    if (at > 3) rarity -= RARITIES[folded[at - 4] as number] as number;
    if (at < 3 || rarity <= bestRarity) continue;
    best = at;
    bestRarity = rarity;
  }
  return best;
}
