import type { JsonObject } from "../util/json-value.js";

/** Where a string stands in a message. */
export interface Position {
  /** Such as `edits[0].oldText`. A call's `arguments.` is left out. */
  readonly name: string;
  /** The nearest object key, such as `oldText`. */
  readonly key: string;
  /** True if the string is itself a key. */
  readonly isKey: boolean;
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
