import { endianness } from "node:os";
import { codeAt } from "./chars.js";

/** The native copy has a fixed cost that a shorter text does not repay, and knows only one byte order. */
const MIN_NATIVE_COPY = endianness() === "LE" ? 32 : Number.POSITIVE_INFINITY;

/** Room for a chunk of text, for loops over every character: a typed array reads several times faster than a string. */
export class CodeUnits {
  readonly units: Uint16Array;
  readonly #bytes: Buffer;

  constructor(size: number) {
    this.units = new Uint16Array(size);
    this.#bytes = Buffer.from(this.units.buffer);
  }

  /** Copies as much as fits of the text from `offset` on, and gives its length. */
  load(text: string, offset: number): number {
    const { units } = this;
    const count = Math.min(units.length, text.length - offset);
    if (count > MIN_NATIVE_COPY) this.#bytes.write(text.slice(offset, offset + count), "utf16le");
    else for (let at = 0; at < count; at++) units[at] = codeAt(text, offset + at);
    return count;
  }
}
