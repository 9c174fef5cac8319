import { fchmodSync, writeSync } from "node:fs";
import { attempt } from "../util/errors.js";
import { backOff } from "../util/retry.js";
import { seal } from "./chain.js";
import type { Ending } from "./ending.js";
import { type EventFacts, eventEntry } from "./event.js";
import { MAX_LINE_BYTES } from "./lines.js";
import { LogEnd } from "./log-end.js";
import type { AuditEntry } from "./record.js";
import type { Attempt } from "./rotation.js";

const TORN_LINE = "The line before this one was cut short, by a crash or a full disk";
/** This many steps take seconds, which is far more than any crowd of writers needs. */
const MAX_STEPS = 100_000;

export interface Appended {
  /** The file that holds the record, with links followed. */
  readonly log: string;
  readonly hasRotated: boolean;
}

/** Puts entries on the end of the chain. It keeps the log open for as long as it is the only one that writes. */
export class Appender {
  readonly #path: string;
  readonly #maxBytes: number;
  #end: LogEnd | undefined;
  /** The number of the last record that it wrote. */
  #lastSeq = 0;
  /** A loss that it has seen, and has yet to record. */
  #loss: EventFacts | undefined;
  /** How a rotation went, if the entry in hand needed one. */
  #rotation: Attempt | undefined;

  constructor(path: string, maxBytes: number) {
    this.#path = path;
    this.#maxBytes = maxBytes;
  }

  /** Returns once the line is in the file. */
  append(entry: AuditEntry): Appended {
    this.#rotation = undefined;
    for (let step = 0; step < MAX_STEPS; step++) {
      this.#end ??= new LogEnd(this.#path);
      let isWritten = false;
      try {
        isWritten = this.#step(this.#end, entry);
        if (isWritten) return { log: this.#end.file.path, hasRotated: this.#rotation === "done" };
      } finally {
        if (!isWritten) this.release();
      }
    }
    throw new Error("it never stays the same file for long enough; use a local disk");
  }

  /** Closes the log, until the next entry. */
  release(): void {
    const end = this.#end;
    this.#end = undefined;
    end?.close();
  }

  /** Does the one thing that the log needs next. True if that was to write the entry. */
  #step(end: LogEnd, entry: AuditEntry): boolean {
    const { file, size, ending } = end;
    // The head was then read from another file, which a rotation may have replaced.
    if (ending.isFresh && !end.isCurrent()) return false;
    if (ending.lacksNewline) {
      writeSync(file.fd, "\n", size);
      return false;
    }
    // The Python original leaves its log readable by all. It may be another user's, or on a disk without modes.
    if (ending.head.seq === 0 && size > 0) attempt(() => fchmodSync(file.fd, 0o600));

    const note = this.#findDamage(ending);
    const { line, head } = seal(note ? eventEntry(entry, note) : entry, ending.head, ending.segment);
    const text = `${ending.torn ? "\n" : ""}${line}\n`;
    const length = Buffer.byteLength(text);
    if (length > MAX_LINE_BYTES) throw new Error(`the record is larger than ${MAX_LINE_BYTES} bytes`);
    // A note belongs right after what it describes. Without inode numbers, others could not tell that the file moved.
    const mayRotate = !note && !ending.isFresh && this.#rotation !== "refused" && file.inode !== 0n;
    if (mayRotate && size + length > this.#maxBytes) return this.#rotate(end);

    if (!end.write(text, head)) return false;
    if (note === this.#loss) this.#loss = undefined;
    this.#lastSeq = head.seq;
    return note === undefined;
  }

  #findDamage({ head, torn }: Ending): EventFacts | undefined {
    if (head.seq < this.#lastSeq) {
      const summary = `The log was deleted or cut while in use: it had reached record ${this.#lastSeq}`;
      this.#loss ??= {
        event: "records_missing",
        summary,
        details: { expected_seq: this.#lastSeq, found_seq: head.seq },
      };
    }
    return torn ? { event: "torn_line", summary: TORN_LINE, details: torn } : this.#loss;
  }

  #rotate(end: LogEnd): false {
    const outcome = end.rotate();
    // Rivals call off each other's rotations, and would go on doing so if they stayed in step.
    if (outcome === "lost") backOff();
    // Windows refuses while another program has either file open. The log grows until a later try succeeds.
    else this.#rotation = outcome;
    return false;
  }
}
