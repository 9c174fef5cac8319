import { isAscii } from "node:buffer";
import { chmodSync, closeSync, fstatSync, ftruncateSync, openSync, readFileSync, type Stats, writeSync } from "node:fs";
import { splice } from "../../detectors/spans.js";
import { findLookalikes } from "../../detectors/text/placeholder.js";
import { encodingOf } from "../../util/encoding.js";
import { rewriteEncodedPlaceholders } from "../encoded-placeholders.js";
import type { SecretFile } from "./secret-file.js";

const OWNER_WRITE = 0o200;

/**
 * Replaces a file's own placeholders by their values, and gives their number. It writes in place, so the file keeps
 * its mode, owner and links, and no copy of a key is made. A file that has changed since `seen` is left for later.
 */
export function repairFile(path: string, seen: Stats, before: Pick<SecretFile, "valuesByTag" | "encoding">): number {
  let count = 0;
  const restore = (text: string): string => {
    const own = findLookalikes(text).flatMap((found) => {
      const value = before.valuesByTag.get(found.tag ?? "");
      return value ? { ...found, value } : [];
    });
    count += own.length;
    return splice(text, own, ({ value }) => value.secret);
  };
  const bytes = readFileSync(path);
  // A file of plain ASCII may still be Latin-1, if its only other characters were in a key.
  const encoding = before.encoding === "latin1" && isAscii(bytes) ? "latin1" : encodingOf(bytes);
  const restored = rewriteEncodedPlaceholders(restore(bytes.toString(encoding)), restore);
  if (count === 0) return 0;

  const fd = openForWriting(path, seen);
  try {
    const { ino, size, mtimeMs } = fstatSync(fd);
    if (ino !== seen.ino || size !== seen.size || mtimeMs !== seen.mtimeMs) return 0;
    overwrite(fd, size, Buffer.from(restored, encoding));
    return count;
  } finally {
    closeSync(fd);
  }
}

/** Key files are often read-only, even to their owner. */
function openForWriting(path: string, { mode }: Stats): number {
  if (mode & OWNER_WRITE) return openSync(path, "r+");
  chmodSync(path, mode | OWNER_WRITE);
  try {
    return openSync(path, "r+");
  } finally {
    chmodSync(path, mode);
  }
}

/** The part past the old end goes first, so that a full disk stops the write before anything is overwritten. */
function overwrite(fd: number, size: number, bytes: Buffer): void {
  const write = (from: number, to: number): void => {
    for (let at = from; at < to; ) at += writeSync(fd, bytes, at, to - at, at);
  };
  try {
    write(size, bytes.length);
  } catch (error) {
    ftruncateSync(fd, size);
    throw error;
  }
  write(0, Math.min(size, bytes.length));
  if (bytes.length < size) ftruncateSync(fd, bytes.length);
}
