import { isAscii } from "node:buffer";
import type { Span } from "../../finding.js";

/** A piece of text with one level of encoding taken off. */
export interface Decoded {
  readonly text: string;
  /** The encoded characters that a part of the text came from. */
  locate(span: Span): Span;
}

/** Reads UTF-8 but keeps one character for each byte, by filling in invisible ones, so that offsets stay true. */
export function toAlignedText(bytes: Buffer): string {
  if (isAscii(bytes)) return bytes.toString("latin1");
  return bytes
    .toString("latin1")
    .replace(/[\x80-\xff]+/g, (run, at: number) =>
      bytes.toString("utf8", at, at + run.length).padEnd(run.length, "\u200b"),
    );
}
