import { printable } from "../util/printable.js";

/** A client that never reads our stderr must not make us hoard it. */
const MAX_UNREAD_BYTES = 1024 * 1024;

/** Writes one line to stderr, under the name of whoever said it. */
export function sayAs(speaker: string, line: string): void {
  if (process.stderr.writableLength < MAX_UNREAD_BYTES) {
    process.stderr.write(`[${printable(speaker)}] ${printable(line)}\n`);
  }
}

export function say(line: string): void {
  sayAs("agent-guard", line);
}
