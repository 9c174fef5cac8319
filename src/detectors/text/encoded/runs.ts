import { endOf, isEscapedSpace } from "../chars.js";
import type { Decoded } from "./decoded.js";
import { decodeSegments } from "./segments.js";

/** `xxd -p` wraps at 60 columns, PEM at 64 and MIME at 76. */
const MIN_WRAP = 60;

const LINE_BREAK = /(?:\r?\n|(?:\\r)?\\n)[ \t]{0,40}/y;
const SHORT_LINE = /[A-Za-z0-9+/]{1,23}(?![^\s=\\"'])/y;
const PADDING = /={0,2}/y;

/** Puts the lines of wrapped base64 or hex back together, and hands on whatever text the runs hold. */
export class RunDecoder {
  readonly #text: string;
  readonly #read: (decoded: Decoded) => void;
  /** Where each waiting line starts. All but the last are `#width` long. */
  #starts: number[] = [];
  #width = 0;
  #end = 0;

  constructor(text: string, read: (decoded: Decoded) => void) {
    this.#text = text;
    this.#read = read;
  }

  add(runStart: number, end: number): void {
    const start = isEscapedSpace(this.#text, runStart) ? runStart + 1 : runStart;
    if (end - start > this.#width || start !== this.#nextLine()) {
      this.flush();
      this.#width = end - start;
    }
    this.#starts.push(start);
    this.#end = end;
  }

  flush(): void {
    if (this.#starts.length === 0) return;
    this.#addShortLine();
    const text = this.#text;
    const starts = this.#starts;
    const width = this.#width;
    const end = this.#end;
    this.#starts = [];

    let run = "";
    for (const start of starts) run += text.slice(start, Math.min(start + width, end));
    const toSource = (index: number): number => (starts[Math.floor(index / width)] as number) + (index % width);
    decodeSegments(run, (decoded) =>
      this.#read({
        text: decoded.text,
        locate(span) {
          const inRun = decoded.locate(span);
          const spanEnd = toSource(inRun.end - 1) + 1;
          return { start: toSource(inRun.start), end: spanEnd === end ? endOf(PADDING, text, end) : spanEnd };
        },
      }),
    );
  }

  /** Where the next line would start, or -1 if the last one does not look wrapped. */
  #nextLine(): number {
    const last = this.#starts.at(-1);
    if (last === undefined || this.#width < MIN_WRAP || this.#end - last < this.#width) return -1;
    return endOf(LINE_BREAK, this.#text, this.#end);
  }

  /** The last line can be too short to count as a run by itself. */
  #addShortLine(): void {
    const start = this.#nextLine();
    const end = start === -1 ? -1 : endOf(SHORT_LINE, this.#text, start);
    if (end === -1) return;
    this.#starts.push(start);
    this.#end = end;
  }
}
