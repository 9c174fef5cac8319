import { getOrMake } from "../../util/lazy.js";

/** The text around a command: its script, and what the call pipes into that. A client may be fed from either. */
export class ScriptText {
  readonly source: string;
  readonly #input: ScriptText | undefined;
  readonly #answers = new Map<(text: string) => boolean, boolean>();

  constructor(source: string, input?: ScriptText) {
    this.source = source;
    this.#input = input;
  }

  /** Each test reads the text once, however many commands ask. */
  satisfies(test: (text: string) => boolean): boolean {
    return getOrMake(this.#answers, test, () => test(this.source) || (this.#input?.satisfies(test) ?? false));
  }
}
