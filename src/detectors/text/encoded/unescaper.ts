import type { Span } from "../../finding.js";
import type { Decoded } from "./decoded.js";

const CONTROLS: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t" };

/** Decodes a segment of a text, left to right, and maps positions back. The caller says which escapes to undo. */
export class Unescaper implements Decoded {
  text = "";
  /** How far the source has been read. */
  end: number;
  readonly #source: string;
  /** From each of these positions in `text` onwards, the source is ahead by the shift of the same index. */
  readonly #positions = [0];
  readonly #shifts: number[];

  constructor(source: string, start: number) {
    this.#source = source;
    this.#shifts = [start];
    this.end = start;
  }

  /** Copies the source up to `at`, then decodes the escape that stands there. */
  undo(escaped: string, at: number): void {
    this.text += this.#source.slice(this.end, at) + decodeEscape(escaped);
    this.end = at + escaped.length;
    this.#positions.push(this.text.length);
    this.#shifts.push(this.end - this.text.length);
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
    let low = 0;
    let high = this.#positions.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >>> 1;
      if ((this.#positions[middle] as number) <= position) low = middle;
      else high = middle - 1;
    }
    return position + (this.#shifts[low] as number);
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
