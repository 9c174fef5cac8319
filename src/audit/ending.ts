import { closeSync } from "node:fs";
import { type Head, LinesDigest, readLink } from "./chain.js";
import { type LogFile, openLogFile, rotatedPath } from "./files.js";
import { readBytes, readLines, readLinesBackwards } from "./lines.js";

/** How the log ends, and so how the next record must begin. */
export interface Ending {
  readonly head: Head;
  /** The head lies in the rotated file. */
  readonly rotated: boolean;
  readonly needsNewline: boolean;
  /** What a write that was cut short has left after the head. */
  readonly torn?: { readonly sha256: string };
}

export function readEnding(file: LogFile): Ending {
  const last = findLastLink(file);
  const rotatedHead = last === undefined ? findRotatedHead(file.path) : undefined;
  const chainEnd = last?.end ?? 0;
  const sha256 = digestLines(file, chainEnd);
  const needsNewline = file.size > 0 && readBytes(file.fd, file.size - 1, 1).toString() !== "\n";
  return {
    head: last?.head ?? rotatedHead ?? { seq: 0, hash: sha256 },
    rotated: rotatedHead !== undefined,
    needsNewline,
    torn: needsNewline && chainEnd < file.size ? { sha256 } : undefined,
  };
}

function findLastLink(file: LogFile): { head: Head; end: number } | undefined {
  for (const { bytes, end } of readLinesBackwards(file.fd, file.size)) {
    const head = readLink(bytes);
    if (head !== undefined) return { head, end };
  }
  return undefined;
}

function findRotatedHead(path: string): Head | undefined {
  const file = openLogFile(rotatedPath(path));
  if (file === undefined) return undefined;
  try {
    return findLastLink(file)?.head;
  } finally {
    closeSync(file.fd);
  }
}

function digestLines(file: LogFile, from: number): string {
  const digest = new LinesDigest();
  for (const { bytes } of readLines(file.fd, from, file.size)) if (bytes.length > 0) digest.add(bytes);
  return digest.hex();
}
