/** A stretch of a text with one level of escapes undone. */
interface Unescaped {
  readonly text: string;
  /** Where a position in `text` lies in the original. */
  locate(position: number): number;
}

const PERCENT = /%[0-7][\da-f]|%[c-f][\da-f](?:%[89ab][\da-f]){1,3}/;
const BACKSLASH = /\\(?:u[\da-f]{4}|[nrt_]|[^\w\s])/;
// The base64 and xxd commands break their output into lines of 60 characters or more.
const WRAP = /\r\n(?<=[a-z\d+/]{60}\r\n)|\n(?<=[a-z\d+/]{60}\n)/;
const ESCAPE = new RegExp(`${PERCENT.source}|${BACKSLASH.source}|${WRAP.source}`, "gi");

const CONTROLS: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t" };

/** Gives each stretch that holds escapes, with `reach` characters on either side. Text without any yields nothing. */
export function* unescapedStretches(text: string, reach: number): Generator<Unescaped> {
  let stretch: Stretch | undefined;
  for (const { 0: written, index } of text.matchAll(ESCAPE)) {
    if (stretch && index - stretch.copied > 2 * reach) {
      yield stretch.finish(reach);
      stretch = undefined;
    }
    stretch ??= new Stretch(text, Math.max(0, index - reach));
    stretch.undo(written, index);
  }
  if (stretch) yield stretch.finish(reach);
}

class Stretch implements Unescaped {
  text = "";
  /** How far the original has been read. */
  copied: number;
  readonly #original: string;
  /** From each of these positions in `text` onwards, the original is ahead by the shift of the same index. */
  readonly #positions = [0];
  readonly #shifts: number[];

  constructor(original: string, start: number) {
    this.#original = original;
    this.#shifts = [start];
    this.copied = start;
  }

  undo(written: string, index: number): void {
    this.text += this.#original.slice(this.copied, index) + decode(written);
    this.copied = index + written.length;
    this.#positions.push(this.text.length);
    this.#shifts.push(this.copied - this.text.length);
  }

  finish(reach: number): Unescaped {
    this.text += this.#original.slice(this.copied, this.copied + reach);
    return this;
  }

  locate(position: number): number {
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

function decode(written: string): string {
  if (written[0] === "%") {
    if (written.length === 3) return String.fromCharCode(Number.parseInt(written.slice(1), 16));
    return Buffer.from(written.replaceAll("%", ""), "hex").toString();
  }
  if (written[0] !== "\\") return "";
  const escaped = written.slice(1);
  if (escaped.length > 1) return String.fromCharCode(Number.parseInt(escaped.slice(1), 16));
  return CONTROLS[escaped] ?? escaped;
}
