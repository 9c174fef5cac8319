import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { errorCode } from "../util/errors.js";

const BATCH_LENGTH = 64 * 1024;

/** Streams text to standard output no faster than it is read. A reader that leaves early, like `head`, is no error. */
export async function print(texts: Iterable<string> | AsyncIterable<string>): Promise<void> {
  const source = Symbol.asyncIterator in texts ? texts : batch(texts);
  try {
    await pipeline(Readable.from(source, { highWaterMark: 1 }), process.stdout, { end: false });
  } catch (error) {
    if (errorCode(error) !== "EPIPE") throw error;
  }
}

/** Joins small texts, since each write is a system call. */
export function* batch(texts: Iterable<string>): Generator<string> {
  let joined = "";
  for (const text of texts) {
    joined += text;
    if (joined.length < BATCH_LENGTH) continue;
    yield joined;
    joined = "";
  }
  if (joined !== "") yield joined;
}
