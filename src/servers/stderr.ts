const TAIL_CHARS = 8192;
const RELAYED_CHARS_PER_SECOND = 64 * 1024;

/** Drains a child's stderr, which would otherwise fill up and freeze it. A flood costs neither memory nor much time. */
export class StderrDrain {
  readonly #relay: (text: string) => void;
  #tail = "";
  #unfinishedLine = "";
  #secondStarted = Number.NEGATIVE_INFINITY;
  #allowance = 0;

  /** `relay` receives whole lines, several at a time. */
  constructor(relay: (text: string) => void) {
    this.#relay = relay;
  }

  get tail(): string {
    // A line cut in half may begin with the end of a secret, which nothing would recognise.
    return this.#tail.length < TAIL_CHARS ? this.#tail : this.#tail.replace(/^.*/, "");
  }

  push(chunk: string): void {
    this.#tail = (this.#tail + chunk).slice(-TAIL_CHARS);
    const text = this.#unfinishedLine + chunk;
    // A private key is recognised only whole, so its lines wait for the last of them.
    const key = text.lastIndexOf("-----BEGIN ");
    const isKeyOpen = key !== -1 && !text.includes("-----END ", key) && text.length - key < TAIL_CHARS;
    const end = text.lastIndexOf("\n", isKeyOpen ? key : text.length);
    this.#unfinishedLine = text.slice(end + 1, end + 1 + TAIL_CHARS);
    if (end !== -1) this.#relayWithinRate(text.slice(0, end));
  }

  end(): void {
    if (this.#unfinishedLine !== "") this.#relayWithinRate(this.#unfinishedLine);
    this.#unfinishedLine = "";
  }

  #relayWithinRate(text: string): void {
    const now = performance.now();
    if (now - this.#secondStarted > 1000) {
      this.#secondStarted = now;
      this.#allowance = RELAYED_CHARS_PER_SECOND;
    }
    if (this.#allowance <= 0) return;
    this.#allowance -= text.length + 1;
    this.#relay(this.#allowance > 0 ? text : "(too much output: the rest of this second's is dropped)");
  }
}
