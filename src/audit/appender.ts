import { closeSync, constants, fchmodSync, fstatSync, openSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { attempt } from "../util/errors.js";
import { makePrivateFolder } from "../util/files.js";
import { backOff } from "../util/retry.js";
import { seal } from "./chain.js";
import { commitRotation, commitText, type Outcome } from "./commit.js";
import { type Ending, isUnchanged, readEnding } from "./ending.js";
import { type EventFacts, eventEntry } from "./event.js";
import { MAX_LINE_BYTES } from "./lines.js";
import { describeFile, type OpenFile } from "./log-file.js";
import { unlessMissing } from "./paths.js";
import type { AuditEntry } from "./record.js";
import { removeSlot, slotName } from "./slot.js";

const TORN_LINE = "The line before this one was cut short, by a crash or a full disk";
/** This many steps take seconds, which is far more than any crowd of writers needs. */
const MAX_STEPS = 100_000;

/** Puts entries on the end of the chain. It reads that end afresh for each, and holds nothing open between them. */
export class Appender {
  /** The number of the last record that it wrote. */
  #lastSeq = 0;
  readonly #maxBytes: number;
  /** A loss that it has seen, and has yet to record. */
  #loss: EventFacts | undefined;
  /** The slot that it last tried. Once the log has moved past it, it can be removed. */
  #slot: string | undefined;
  /** How a rotation went, if the entry in hand needed one. */
  #rotation: Outcome | undefined;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  /** Returns once the line is in the file, and says whether it rotated the log on the way. */
  append(log: string, entry: AuditEntry): { readonly hasRotated: boolean } {
    this.#rotation = undefined;
    this.#slot = undefined;
    for (let step = 0; step < MAX_STEPS; step++) {
      const fd = openForWriting(log);
      try {
        if (this.#step(describeFile(log, fd), entry)) return { hasRotated: this.#rotation === "done" };
      } finally {
        closeSync(fd);
      }
    }
    throw new Error("it never stays the same file for long enough; use a local disk");
  }

  /** Does the one thing that the log needs next. True if that was to write the entry. */
  #step(file: OpenFile, entry: AuditEntry): boolean {
    const ending = readEnding(file);
    // The head was then read from another file, which a rotation may have replaced.
    if (ending.isFresh && !isUnchanged(file)) return false;
    if (ending.lacksNewline) {
      writeSync(file.fd, "\n", file.size);
      return false;
    }
    const slot = slotName(ending);
    if (this.#slot !== undefined && this.#slot !== slot) removeSlot(file.path, this.#slot);
    this.#slot = slot;
    // The Python original leaves its log readable by all. It may be another user's, or on a disk without modes.
    if (ending.head.seq === 0 && file.size > 0) attempt(() => fchmodSync(file.fd, 0o600));

    const note = this.#findDamage(ending);
    const line = seal(note ? eventEntry(entry, note) : entry, ending.head, ending.segment);
    const text = `${ending.torn ? "\n" : ""}${line}\n`;
    const length = Buffer.byteLength(text);
    if (length > MAX_LINE_BYTES) throw new Error(`the record is larger than ${MAX_LINE_BYTES} bytes`);
    // A note belongs right after what it describes. Without inode numbers, others could not tell that the file moved.
    const mayRotate = !note && !ending.isFresh && this.#rotation !== "refused" && file.inode !== 0n;
    if (mayRotate && file.size + length > this.#maxBytes) return this.#rotate(file, slot);

    if (commitText(file, slot, text) !== "done") return false;
    if (file.size === 0 && !fstatSync(file.fd).isFile()) throw new Error("it is not a regular file");
    if (note === this.#loss) this.#loss = undefined;
    this.#lastSeq = ending.head.seq + 1;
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

  #rotate(file: OpenFile, slot: string): false {
    const outcome = commitRotation(file, slot);
    // Rivals call off each other's rotations, and would go on doing so if they stayed in step.
    if (outcome === "lost") backOff();
    // Windows refuses while another program has either file open. The log grows until a later try succeeds.
    else this.#rotation = outcome;
    return false;
  }
}

function openForWriting(log: string): number {
  const open = (): number => openSync(log, constants.O_RDWR | constants.O_CREAT, 0o600);
  const fd = unlessMissing(open);
  if (fd !== undefined) return fd;
  makePrivateFolder(dirname(log));
  return open();
}
