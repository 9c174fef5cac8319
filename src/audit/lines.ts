import { type LogFile, readBytes } from "./log-file.js";

/** The writer refuses a longer record, and readers cut a longer line into unreadable pieces. */
export const MAX_LINE_BYTES = 16 * 1024 * 1024;

const NEWLINE = 0x0a;
const RETURN = 0x0d;
const BOM = Buffer.from("\ufeff");
const FORWARD_BYTES = 256 * 1024;
const FIRST_BACKWARD_BYTES = 1024;

export interface Line {
  /** Without the line ending. Valid only until the next line is read. */
  readonly bytes: Buffer;
  /** The file offset just past the line and its ending. */
  readonly end: number;
  /** False for a last line that has no newline. */
  readonly terminated: boolean;
}

/** The lines from an offset on, first to last. */
export function* readLines(file: LogFile, from = 0): Generator<Line> {
  const to = file.size;
  let buffer = Buffer.allocUnsafe(Math.min(FORWARD_BYTES, Math.max(0, to - from)));
  for (let offset = from; offset < to; ) {
    const chunk = buffer.subarray(0, file.read(buffer.subarray(0, to - offset), offset));
    let start = 0;
    for (let at = chunk.indexOf(NEWLINE); at !== -1; at = chunk.indexOf(NEWLINE, start)) {
      yield { bytes: trim(chunk, start, at), end: offset + at + 1, terminated: true };
      start = at + 1;
    }
    offset += start;
    if (start > 0) continue;
    if (chunk.length === 0) return;
    const isLast = chunk.length < buffer.length || offset + chunk.length === to;
    if (isLast || chunk.length >= MAX_LINE_BYTES) {
      offset += chunk.length;
      yield { bytes: trim(chunk, 0, chunk.length), end: offset, terminated: !isLast };
    } else buffer = Buffer.allocUnsafe(buffer.length * 4);
  }
}

/** The lines before an offset, last to first. It reads little more than the caller takes. */
export function* readLinesBackwards(file: LogFile, from = file.size): Generator<Line> {
  let length = FIRST_BACKWARD_BYTES;
  for (let end = from; end > 0; ) {
    const offset = Math.max(0, end - length);
    const chunk = readBytes(file, offset, end - offset);
    // The file has been cut meanwhile.
    if (chunk.length === 0) return;
    let stop = chunk.length;
    while (stop > 0) {
      const start = stop > 1 ? chunk.lastIndexOf(NEWLINE, stop - 2) + 1 : 0;
      if (start === 0 && offset > 0 && stop < MAX_LINE_BYTES) break;
      const terminated = chunk[stop - 1] === NEWLINE;
      yield { bytes: trim(chunk, start, terminated ? stop - 1 : stop), end: offset + stop, terminated };
      stop = start;
    }
    if (stop === chunk.length || length < FORWARD_BYTES) length *= 4;
    end = offset + stop;
  }
}

// A log that went through a Windows editor or a checkout holds the same records.
function trim(chunk: Buffer, start: number, end: number): Buffer {
  const hasBom = chunk[start] === BOM[0] && BOM.equals(chunk.subarray(start, start + BOM.length));
  return chunk.subarray(hasBom ? start + BOM.length : start, end > start && chunk[end - 1] === RETURN ? end - 1 : end);
}
