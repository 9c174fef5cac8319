import type { JsonObject } from "../util/json-value.js";

/** Every string under a key carries its name, so long ones must not be repeated. */
const MAX_NAME_CHARS = 300;

/** Where a value stands in a message. */
export class Position {
  /** The object or list that holds it. */
  readonly parent: Position | undefined;
  /** Its index in a list, or its key in an object. */
  readonly step: number | string;
  /** The nearest object key, such as `oldText`. */
  key: string;
  /** True if the string is itself a key. */
  readonly isKey: boolean;

  constructor(parent: Position | undefined, step: number | string, key: string, isKey = false) {
    this.parent = parent;
    this.step = step;
    this.key = key;
    this.isKey = isKey;
  }

  get holder(): string {
    return this.parent?.name ?? "";
  }

  /** Such as `edits[0].oldText`. A call's `arguments.` is left out. Not kept, as it is longer than most strings. */
  get name(): string {
    const { holder, step } = this;
    if (holder.length > MAX_NAME_CHARS) return holder;
    if (typeof step === "number") return `${holder}[${step}]`;
    return holder === "" || holder === "arguments" ? step : `${holder}.${step}`;
  }
}

/** What only a front end knows about the messages of its protocol. */
export interface Layout {
  /**
   * Every string is scanned. `output` is a whole text that a tool gave, and `field` one value of its structured data.
   * `framing` is what the protocol puts around them, and is never remembered as something that was read.
   */
  roleOf(position: Position): "output" | "field" | "framing";
  /** Whether a member is base64 of a picture or sound, which is not scanned, or of a file, which may be text. */
  bytesAt(members: JsonObject, key: string): "media" | "file" | undefined;
  /** The text whose hash the log keeps for a result, if any. */
  hashedText(result: unknown): string | undefined;
}

/** For a result that is a text, or an object of texts such as `stdout` and `stderr`. */
export const PLAIN_LAYOUT: Layout = {
  roleOf: () => "output",
  bytesAt: () => undefined,
  hashedText: (result) => (typeof result === "string" ? result : JSON.stringify(result)),
};
