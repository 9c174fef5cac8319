import { closeSync, constants, fchmodSync, fstatSync, openSync, type Stats, statSync } from "node:fs";
import { matchesHash, readLink, seal } from "./chain.js";
import { type Ending, readEnding } from "./ending.js";
import type { LogFile } from "./files.js";
import { MAX_LINE_BYTES, readBytes } from "./lines.js";
import type { AuditEntry } from "./record.js";
import { Turn, TurnLost, writeAt } from "./turn.js";

/** An announcement is an offset, in this many digits, and then the bytes to write there. */
const OFFSET_DIGITS = 15;

/** Extends the chain for the length of one turn. After any error, a new one has to take over. */
export class Appender {
  readonly #path: string;
  readonly #turn: Turn;
  readonly #fd: number;
  readonly #opened: Stats;
  #size: number;
  #ending: Ending;
  #announced: { readonly entry: AuditEntry; readonly bytes: Buffer } | undefined;

  constructor(path: string) {
    this.#path = path;
    this.#turn = new Turn(path);
    let fd: number | undefined;
    try {
      fd = openSync(path, constants.O_RDWR | constants.O_CREAT, 0o600);
      const file = { path, fd, size: fstatSync(fd).size };
      file.size = Math.max(file.size, carryOut(this.#turn.inherited, file));
      this.#fd = fd;
      this.#size = file.size;
      this.#ending = readEnding(file);
      if (this.#ending.head.seq === 0 && file.size > 0) makePrivate(fd);
      this.#opened = fstatSync(fd);
    } catch (error) {
      if (fd !== undefined) closeSync(fd);
      this.#turn.abandon();
      throw error;
    }
  }

  get ending(): Ending {
    return this.#ending;
  }

  /** False once the file has been extended, cut, moved, replaced or protected by anyone else. */
  isCurrent(): boolean {
    const found = statSync(this.#path, { throwIfNoEntry: false });
    return found?.size === this.#size && found.ino === this.#opened.ino && found.mode === this.#opened.mode;
  }

  append(entry: AuditEntry, maxBytes: number): void {
    const { head, rotated, needsNewline } = this.#ending;
    const record = seal(entry, head, rotated);
    const offset = String(this.#size).padStart(OFFSET_DIGITS, "0");
    const announcement = Buffer.from(`${offset}${needsNewline ? "\n" : ""}${record.line}\n`);
    const bytes = announcement.subarray(OFFSET_DIGITS);
    if (bytes.length > MAX_LINE_BYTES) throw new Error(`the record is larger than ${MAX_LINE_BYTES} bytes`);
    if (this.#size + bytes.length > maxBytes && this.#size > 0 && !rotated) this.#rotate();

    this.#announced = { entry, bytes };
    this.#turn.announce(announcement);
    try {
      writeAt(this.#fd, bytes, this.#size);
    } finally {
      this.#announced = undefined;
      this.#turn.withdraw();
    }
    if (!this.#opened.isFile()) throw new Error("it is not a regular file");
    this.#size += bytes.length;
    this.#ending = { head: record, rotated: false, needsNewline: false };
  }

  /** Whether a successor wrote the entry that was announced as the turn was lost. Ask after taking the turn back. */
  wasWrittenByAnother(entry: AuditEntry): boolean {
    if (this.#announced?.entry !== entry) return false;
    return readBytes(this.#fd, this.#size, this.#announced.bytes.length).equals(this.#announced.bytes);
  }

  close(): void {
    closeSync(this.#fd);
    this.#turn.abandon();
    this.#turn.finish();
  }

  #rotate(): void {
    try {
      this.#turn.rotate();
    } catch (error) {
      if (error instanceof TurnLost) throw error;
      // Windows refuses while a reader has either file open. The log grows until a later try succeeds.
      return;
    }
    throw new TurnLost();
  }
}

/** Makes the write that a predecessor announced, if it is whole and comes next. Gives the offset at which it ends. */
function carryOut(announcement: Buffer, file: LogFile): number {
  const offset = Number(announcement.toString("latin1", 0, OFFSET_DIGITS));
  if (!(offset >= 0 && offset <= file.size)) return 0;
  // The search starts past the newline that closes a torn line.
  const bytes = announcement.subarray(OFFSET_DIGITS, announcement.indexOf("\n", OFFSET_DIGITS + 1) + 1);
  const line = bytes.subarray(bytes.indexOf("{"), -1);
  const link = readLink(line);
  if (link === undefined || !matchesHash(line, link)) return 0;
  if (link.prevHash !== readEnding({ ...file, size: offset }).head.hash) return 0;
  const written = readBytes(file.fd, offset, bytes.length);
  if (!written.equals(bytes.subarray(0, written.length))) return 0;
  writeAt(file.fd, bytes, offset);
  return offset + bytes.length;
}

// The Python original leaves its log readable by all.
function makePrivate(fd: number): void {
  try {
    fchmodSync(fd, 0o600);
  } catch {
    // The file is another user's, or its disk has no modes. It can be written all the same.
  }
}
