import { randomUUID } from "node:crypto";
import { fstatSync, statSync, writeSync } from "node:fs";
import { attempt } from "../util/errors.js";
import { isUnchanged } from "./ending.js";
import { type OpenFile, readBytes } from "./log-file.js";
import { prepareRotation, rotate, settleRotation } from "./rotation.js";
import { type Proposal, removeSlot, Slot } from "./slot.js";

type Write = Extract<Proposal, { kind: "write" }>;

/** `lost`: another writer came first, so look at the log again. `refused`: the system would not move a file. */
export type Outcome = "done" | "lost" | "refused";

/*
 * No lock can stop a process that is paused just before a write from making it when it wakes, so there is none.
 * Writers propose, and all of them carry out the first proposal that fits the file. A late write therefore puts the same
 * bytes in the same place, and nobody ever waits for a writer that is paused or dead.
 */

/** Tries to add `text` to the end of the file. */
export function commitText(file: OpenFile, slotName: string, text: string): Outcome {
  const own: Write = { id: randomUUID(), kind: "write", offset: file.size, text };
  return propose(file, slotName, own, (earlier) => {
    // Even the only proposal has to fit: a writer that ran out of space may have left bytes there, and withdrawn.
    const winner = carryOut(file, [...earlier, own]);
    if (winner !== undefined) removeSlot(file.path, slotName);
    return winner === own ? "done" : "lost";
  });
}

/** Tries to make the file the rotated one. */
export function commitRotation(file: OpenFile, slotName: string): Outcome {
  const id = attempt(() => prepareRotation(file.path));
  if (id === undefined) return "refused";
  try {
    return propose(file, slotName, { id, kind: "rotate" }, (earlier) =>
      carryOut(file, earlier) === undefined && isUnchanged(file) ? rotate(file.path, id) : "lost",
    );
  } finally {
    settleRotation(file.path, id);
  }
}

function propose(file: OpenFile, slotName: string, own: Proposal, act: (earlier: Proposal[]) => Outcome): Outcome {
  const slot = new Slot(file.path, slotName);
  try {
    // Checked after the slot is opened: had it been used, removed and made again, the log would have changed.
    return isUnchanged(file) ? act(slot.propose(own)) : "lost";
  } catch (error) {
    slot.withdraw(own);
    throw error;
  } finally {
    slot.close();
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
    const present = fstatSync(file.fd).size - proposal.offset;
    if (present < 0) continue;
    const found = readBytes(file, proposal.offset, Math.min(present, bytes.length));
    if (found.equals(bytes)) return proposal;
    if (hasMoved || !found.equals(bytes.subarray(0, found.length))) continue;
    writeAll(file.fd, bytes, proposal.offset);
    return proposal;
  }
  return undefined;
}

function writeAll(fd: number, bytes: Buffer, offset: number): void {
  // A full disk first takes part of the bytes, and names the cause only when it is offered the rest.
  for (let done = 0; done < bytes.length; ) done += writeSync(fd, bytes, done, bytes.length - done, offset + done);
}
