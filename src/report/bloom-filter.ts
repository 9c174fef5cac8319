/** A megabyte: it fits the processor's cache, and gives 3% false positives when it holds 250,000 names. */
const ADDRESS_BITS = 23;

/** Tells that a name is not in a large set, several times faster than the set itself can. */
export class BloomFilter {
  readonly #bits = new Uint8Array(2 ** ADDRESS_BITS / 8);

  constructor(names: Iterable<string>) {
    for (const name of names) {
      const bit = bitOf(name);
      this.#bits[bit >>> 3] = (this.#bits[bit >>> 3] as number) | (1 << (bit & 7));
    }
  }

  mayHave(name: string): boolean {
    const bit = bitOf(name);
    return ((this.#bits[bit >>> 3] as number) & (1 << (bit & 7))) !== 0;
  }
}

/** The top bits of a multiplicative hash. */
function bitOf(name: string): number {
  let hash = 0;
  for (let at = 0; at < name.length; at++) hash = Math.imul(hash ^ name.charCodeAt(at), 0x9e3779b1);
  return hash >>> (32 - ADDRESS_BITS);
}
