import { randomUUID } from "node:crypto";
import { closeSync, constants, statSync, writeSync } from "node:fs";
import { attempt } from "../util/errors.js";
import type { Head } from "./chain.js";
import { type Ending, readEnding } from "./ending.js";
import { describeFile, type OpenFile, readBytes } from "./log-file.js";
import { openPrivately, realLogPath } from "./paths.js";
import { type Attempt, prepareRotation, rotate, settleRotation } from "./rotation.js";
import { type Proposal, removeSlotsBefore, Slot, slotNumber } from "./slot.js";

type Write = Extract<Proposal, { kind: "write" }>;

/*
 * No lock can stop a process that is paused just before a write from making it when it wakes, so there is none.
 * Writers propose, and all of them carry out the first proposal that fits the file. A late write therefore puts the same
 * bytes in the same place, and nobody ever waits for a writer that is paused or dead.
 */

/** The end of the log as one writer has seen it. It is of use until anything but that writer's own records changes the log. */
export class LogEnd {
  readonly file: OpenFile;
  /** The file's length, with this writer's records. */
  size: number;
  ending: Ending;
  /** The log's name in the config, which may be a link. */
  readonly #path: string;
  #slot: Slot | undefined;

  constructor(path: string) {
    const log = realLogPath(path);
    this.#path = path;
    this.file = describeFile(log, openPrivately(log, constants.O_RDWR | constants.O_CREAT));
    this.size = this.file.size;
    try {
      this.ending = readEnding(this.file);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** False once the file has been extended, cut, moved or replaced. */
  isCurrent(): boolean {
    // Windows refuses a look at a file that has been deleted while it is open.
    const found = attempt(() => statSync(this.#path, { bigint: true }));
    return found?.ino === this.file.inode && Number(found.size) === this.size;
  }

  /** Tries to add `text`, whose last line is the record `head`. False if another writer came first. */
  write(text: string, head: Head): boolean {
    const own: Write = { id: randomUUID(), kind: "write", offset: this.size, text };
    const bytes = Buffer.from(text);
    const isWinner = (earlier: Proposal[] | undefined): boolean => {
      // Even with none earlier it has to fit: a writer that ran out of space may have left bytes there, and withdrawn.
      if (earlier) return carryOut(this.file, [...earlier, own]) === own;
      writeAll(this.file.fd, bytes, own.offset);
      return true;
    };
    if (!this.#propose(own, isWinner)) return false;
    this.size += bytes.length;
    this.ending = { head, isFresh: false };
    if (slotNumber(head.seq) !== this.#slot?.number) this.#leaveSlot();
    return true;
  }

  /** Tries to make the file the rotated one. */
  rotate(): Attempt {
    const log = this.file.path;
    const id = attempt(() => prepareRotation(log));
    if (id === undefined) return "refused";
    try {
      const outcome = this.#propose({ id, kind: "rotate" }, (earlier = []) =>
        carryOut(this.file, earlier) === undefined && this.isCurrent() ? rotate(log, id) : undefined,
      );
      return outcome ?? "lost";
    } finally {
      settleRotation(log, id);
    }
  }

  close(): void {
    this.#slot?.close(this.ending);
    closeSync(this.file.fd);
  }

  /** Gives undefined, and does not act, if the log has changed. */
  #propose<Result>(own: Proposal, act: (earlier: Proposal[] | undefined) => Result): Result | undefined {
    try {
      this.#slot ??= new Slot(this.file.path, slotNumber(this.ending.head.seq));
    } catch (error) {
      // On Windows, a slot that the log has moved past cannot be made again while another writer has it open.
      if (this.isCurrent()) throw error;
      return undefined;
    }
    // Checked after the slot is opened: had it been used, removed and made again, the log would have changed.
    if (!this.isCurrent()) return undefined;
    try {
      return act(this.#slot.propose(this.ending, own));
    } catch (error) {
      this.#slot.withdraw(this.ending, own);
      throw error;
    }
  }

  #leaveSlot(): void {
    this.#slot?.close(this.ending);
    this.#slot = undefined;
    attempt(() => removeSlotsBefore(this.file.path, slotNumber(this.ending.head.seq)));
  }
}

/** Writes the first proposal that agrees with what the file holds, and gives it. A rotation is finished or called off. */
function carryOut(file: OpenFile, proposals: readonly Proposal[]): Write | undefined {
  let hasMoved = false;
  for (const proposal of proposals) {
    if (proposal.kind === "rotate") {
      settleRotation(file.path, proposal.id);
      hasMoved = statSync(file.path, { bigint: true, throwIfNoEntry: false })?.ino !== file.inode;
      continue;
    }
    const bytes = Buffer.from(proposal.text);
    const found = bytesAt(file, proposal.offset, bytes.length);
    if (found === undefined) continue;
    if (found.equals(bytes)) return proposal;
    if (hasMoved || !found.equals(bytes.subarray(0, found.length))) continue;
    writeAll(file.fd, bytes, proposal.offset);
    return proposal;
  }
  return undefined;
}

/** Gives undefined if the file ends before `offset`, which a read of the byte before it shows. */
function bytesAt(file: OpenFile, offset: number, length: number): Buffer | undefined {
  const before = Math.min(offset, 1);
  const bytes = readBytes(file, offset - before, before + length);
  return bytes.length < before ? undefined : bytes.subarray(before);
}

function writeAll(fd: number, bytes: Buffer, offset: number): void {
  // A full disk first takes part of the bytes, and names the cause only when it is offered the rest.
  for (let done = 0; done < bytes.length; ) done += writeSync(fd, bytes, done, bytes.length - done, offset + done);
}
