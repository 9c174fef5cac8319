import { withoutLastWord } from "../util/last-word.js";
import { ServerSecrets } from "./secrets.js";

const TAIL_CHARS = 8192;
const LINE_CHARS = 8192;
const BEFORE_CHARS = 1024;
const RELAYED_CHARS_PER_SECOND = 64 * 1024;

/** Receives whole lines, several at a time, and the end of what came before them. */
export type StderrRelay = (text: string, before: string) => void;

/** Drains a child's stderr, which would otherwise fill up and freeze it. A flood costs neither memory nor much time. */
export class StderrDrain {
  /** Those that the child was started with. */
  secrets = new ServerSecrets([]);

  readonly #relay: StderrRelay;
  #tail = "";
  #unfinishedLine = "";
  #isLineCut = false;
  #secondStarted = Number.NEGATIVE_INFINITY;
  #charsLeft = 0;

  constructor(relay: StderrRelay) {
    this.#relay = relay;
  }

  get tail(): string {
    // A line cut in half may begin with the end of a secret, which nothing would recognise.
    const lines = this.#tail.length < TAIL_CHARS ? this.#tail : this.#tail.replace(/^.*/, "");
    return this.secrets.hide(lines + this.#unfinishedLine);
  }

  push(chunk: string): void {
    const start = this.#isLineCut ? chunk.indexOf("\n") : 0;
    if (start === -1) return;
    const text = this.#unfinishedLine + chunk.slice(start);
    const end = text.lastIndexOf("\n");
    const rest = text.slice(end + 1);
    this.#isLineCut = rest.length > LINE_CHARS;
    this.#unfinishedLine = this.#isLineCut ? `${withoutLastWord(rest.slice(0, LINE_CHARS))}…` : rest;
    if (end !== -1) this.#finish(text.slice(0, end));
  }

  end(): void {
    if (this.#unfinishedLine !== "") this.#finish(this.#unfinishedLine);
    this.#unfinishedLine = "";
    this.#isLineCut = false;
  }

  #finish(lines: string): void {
    const before = this.#tail.slice(-BEFORE_CHARS, -1);
    this.#tail = `${this.#tail}${lines}\n`.slice(-TAIL_CHARS);
    const now = performance.now();
    if (now - this.#secondStarted > 1000) {
      this.#secondStarted = now;
      this.#charsLeft = RELAYED_CHARS_PER_SECOND;
    }
    if (this.#charsLeft <= 0) return;
    this.#charsLeft -= lines.length + 1;
    if (this.#charsLeft > 0) this.#relay(this.secrets.hide(lines), before);
    else this.#relay("(too much output: the rest of this second's is dropped)", "");
  }
}
