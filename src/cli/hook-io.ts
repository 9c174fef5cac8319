import { readSync, writeSync } from "node:fs";
import { errorCode } from "../util/errors.js";

// Without Node's streams, which take longer to load than an event takes to judge.

const CHUNK_BYTES = 64 * 1024;
/** Past this, an event no longer fits in a JavaScript string. */
const MAX_EVENT_BYTES = 500 * 1024 * 1024;

export function readInput(): Buffer {
  const chunks: Buffer[] = [];
  for (let total = 0; total <= MAX_EVENT_BYTES; ) {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    const bytes = whenReady(() => readSync(0, chunk));
    if (bytes === 0) return Buffer.concat(chunks);
    chunks.push(chunk.subarray(0, bytes));
    total += bytes;
  }
  throw new Error(`The hook's event is larger than ${MAX_EVENT_BYTES} bytes.`);
}

export function writeLine(fd: number, line: string): void {
  const bytes = Buffer.from(`${line}\n`);
  for (let done = 0; done < bytes.length; ) done += whenReady(() => writeSync(fd, bytes, done));
}

/** A client may hand over pipes that do not block. Windows reports the end of one as an error. */
function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (errorCode(error) === "EOF") return 0;
      if (errorCode(error) !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}
