import { exert } from "../../../util/effort.js";
import type { Span } from "../../finding.js";
import type { Decoded } from "./decoded.js";

const CONTROLS: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t" };

/** Decodes a segment of a text, left to right, and maps positions back. The caller says which escapes to undo. */
export class Unescaper implements Decoded {
  text = "";
  /** How far the source has been read. */
  end: number;
  readonly #source: string;
  readonly #start: number;
  /** Pairs, one for each escape: where it ends in `text`, and in the source. One array, as most segments are tiny. */
  readonly #ends: number[] = [];

  constructor(source: string, start: number) {
    this.#source = source;
    this.#start = start;
    this.end = start;
  }

  /** Copies the source up to `at`, then decodes the escape that stands there. */
  undo(escaped: string, at: number): void {
    this.replace(at, at + escaped.length, decodeEscape(escaped));
  }

  /** Copies the source up to `start`, then puts `plain` for what stands from there to `end`. */
  replace(start: number, end: number, plain: string): void {
    exert(0.5);
    this.text += this.#source.slice(this.end, start) + plain;
    this.end = end;
    this.#ends.push(this.text.length, this.end);
  }

  /** Copies the rest of the segment. */
  finish(end: number): this {
    this.text += this.#source.slice(this.end, end);
    this.end = Math.min(end, this.#source.length);
    return this;
  }

  locate({ start, end }: Span): Span {
    return { start: this.#toSource(start), end: this.#toSource(end) };
  }

  #toSource(position: number): number {
    const ends = this.#ends;
    let low = 0;
    let high = ends.length / 2;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((ends[2 * middle] as number) <= position) low = middle + 1;
      else high = middle;
    }
    if (low === 0) return this.#start + position;
    return (ends[2 * low - 1] as number) + position - (ends[2 * low - 2] as number);
  }
}

/** Takes `%41`, `\n`, `\x41`, `\u0041`, a run of `%` or `\u` escapes, or a line break that only wraps a long line. */
function decodeEscape(escaped: string): string {
  if (escaped[0] === "%") {
    return escaped.length === 3
      ? fromHex(escaped.slice(1))
      : Buffer.from(escaped.replaceAll("%", ""), "hex").toString();
  }
  if (escaped[0] !== "\\") return "";
  if (escaped.length === 2) return CONTROLS[escaped.charAt(1)] ?? escaped.charAt(1);
  return escaped.length > 6 ? JSON.parse(`"${escaped.toLowerCase()}"`) : fromHex(escaped.slice(2));
}

function fromHex(digits: string): string {
  return String.fromCharCode(Number.parseInt(digits, 16));
}
