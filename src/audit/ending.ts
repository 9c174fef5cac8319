import { nextSegmentNumber } from "./archive.js";
import { type Head, LinesDigest, readLink } from "./chain.js";
import { type Line, readLines, readLinesBackwards } from "./lines.js";
import { type LogFile, readBytes, withLogFile } from "./log-file.js";
import { rotatedPath } from "./paths.js";
import { settleRotations } from "./rotation.js";

/** How the log ends, and so how the next record must begin. */
export interface Ending {
  readonly head: Head;
  /** No record of the chain is in this file yet. */
  readonly isFresh: boolean;
  /** The file's number, if the head lies in the file before it. */
  readonly segment?: number | undefined;
  /** The last record is whole but for its newline. */
  readonly lacksNewline?: boolean;
  /** What a write that was cut short has left after the head. */
  readonly torn?: { readonly sha256: string } | undefined;
}

export function readEnding(file: LogFile): Ending {
  const last = findLastLink(file);
  if (last?.end === file.size) return { head: last.head, isFresh: false, lacksNewline: !last.terminated };
  const sha256 = digestLines(file, last?.end ?? 0);
  const torn = file.size > 0 && readBytes(file, file.size - 1, 1).toString() !== "\n" ? { sha256 } : undefined;
  if (last !== undefined) return { head: last.head, isFresh: false, torn };

  settleRotations(file.path);
  const head = withLogFile(rotatedPath(file.path), findLastLink)?.head;
  if (head === undefined) return { head: { seq: 0, hash: sha256 }, isFresh: true, torn };
  // The rotated file will take the next number.
  return { head, isFresh: true, torn, segment: nextSegmentNumber(file.path) + 1 };
}

export function findLastLink(file: LogFile): ({ head: Head } & Omit<Line, "bytes">) | undefined {
  for (const { bytes, end, terminated } of readLinesBackwards(file)) {
    const head = readLink(bytes);
    if (head !== undefined) return { head, end, terminated };
  }
  return undefined;
}

function digestLines(file: LogFile, from: number): string {
  const digest = new LinesDigest();
  for (const { bytes } of readLines(file, from)) if (bytes.length > 0) digest.add(bytes);
  return digest.hex();
}
