const EXCERPT_LENGTH = 8192;

/** The script that a command is part of, and the text that the call pipes into it. */
export class ScriptText {
  readonly text: string;
  readonly #answers = new Map<(text: string) => boolean, boolean>();

  constructor(text: string) {
    this.text = text;
  }

  /** The opening, for a reading that differs from command to command. */
  get excerpt(): string {
    return this.text.slice(0, EXCERPT_LENGTH);
  }

  /** Each test reads the text once, however many of its commands ask. */
  satisfies(test: (text: string) => boolean): boolean {
    const answer = this.#answers.get(test) ?? test(this.text);
    this.#answers.set(test, answer);
    return answer;
  }
}
