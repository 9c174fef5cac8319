import { closeSync, fstatSync, readSync, writeSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../util/errors.js";
import { tryRemove } from "../util/files.js";
import type { Ending } from "./ending.js";
import { namesIn, openPrivately, pendingFolder } from "./paths.js";

/** Making and removing a file costs more than all the rest of a write, so one serves this many records. */
const RECORDS_PER_SLOT = 64;
const ONE_BYTE = Buffer.alloc(1);

/** What a writer would do next: write `text` at `offset`, or rotate the log through the folder `id`. */
export type Proposal =
  | { readonly id: string; readonly kind: "write"; readonly offset: number; readonly text: string }
  | { readonly id: string; readonly kind: "rotate" };

/** Lines lie between these two bytes, which no record holds. One that a crash has cut short lacks the second. */
const [START, END] = ["\x02", "\x03"];
const LINE = new RegExp(`${START}(\\d+) (\\S*) (\\w+) (\\S*) (\\d*) ([^${START}${END}]*)${END}`, "g");

/**
 * The file in which writers agree on what follows each of a run of records. Each appends its proposal, and the system puts
 * appends in one order that all can read. The file may be removed only once the log has moved past the whole run.
 */
export class Slot {
  readonly number: number;
  readonly #fd: number;
  /** How long the file is, unless another writer has added to it. */
  #length = 0;

  constructor(log: string, number: number) {
    this.number = number;
    this.#fd = openPrivately(join(pendingFolder(log), String(number)), "a+");
  }

  /** Gives the proposals for this ending that came before this one and still stand, or undefined if no other writer has come. */
  propose(ending: Ending, own: Proposal): Proposal[] | undefined {
    const line = this.#append(ending, own.kind, own.id, own.kind === "write" ? `${own.offset} ${own.text}` : " ");
    if (readSync(this.#fd, ONE_BYTE, 0, 1, this.#length) === 0) return undefined;
    const bytes = this.#read();
    const at = bytes.indexOf(line);
    if (at === -1) throw new Error("its file system does not keep appended lines whole; use a local disk");
    this.#length = at + line.length;
    return standing(bytes.toString("utf8", 0, at), ending);
  }

  /** It counts only if it comes right after the proposal. Otherwise another writer may be carrying that out. */
  withdraw(ending: Ending, { id }: Proposal): void {
    attempt(() => this.#append(ending, "withdraw", id));
  }

  /** Says how far the log has come. */
  close(ending: Ending): void {
    attempt(() => this.#append(ending, "reached", ""));
    closeSync(this.#fd);
  }

  #append(ending: Ending, kind: string, id: string, rest = " "): Buffer {
    const bytes = Buffer.from(`${START}${ending.head.seq} ${nameOf(ending)} ${kind} ${id} ${rest}${END}`);
    // Only one write is atomic. A full disk first takes a part, and names the cause at the next try.
    while (writeSync(this.#fd, bytes) < bytes.length);
    this.#length += bytes.length;
    return bytes;
  }

  #read(): Buffer {
    const bytes = Buffer.allocUnsafe(fstatSync(this.#fd).size);
    return bytes.subarray(0, readSync(this.#fd, bytes, 0, bytes.length, 0));
  }
}

/** The slot in which it is agreed what follows this record. */
export function slotNumber(seq: number): number {
  return Math.floor(seq / RECORDS_PER_SLOT);
}

/** Removes the slots that the log has moved past, with any that killed writers have left. */
export function removeSlotsBefore(log: string, number: number): void {
  const folder = pendingFolder(log);
  for (const name of namesIn(folder)) if (Number(name) < number) tryRemove(join(folder, name));
}

/** It stays the same while the next line is half written, which changes the hash before the first record. */
function nameOf({ head, isFresh }: Ending): string {
  return `${head.seq === 0 ? "" : encodeURIComponent(head.hash.slice(0, 16))}${isFresh ? "-fresh" : ""}`;
}

function standing(lines: string, ending: Ending): Proposal[] {
  const own = nameOf(ending);
  let proposals: Proposal[] = [];
  for (const [, seq, name, kind, id = "", offset, text = ""] of lines.matchAll(LINE)) {
    // The log has been further. Writes are not repeated if it was cut back, but a late writer must still hear of a rotation.
    if (Number(seq) > ending.head.seq) proposals = proposals.filter((earlier) => earlier.kind === "rotate");
    if (Number(seq) !== ending.head.seq || name !== own) continue;
    if (kind === "write") proposals.push({ id, kind, offset: Number(offset), text });
    if (kind === "rotate") proposals.push({ id, kind });
    if (kind === "withdraw" && proposals.at(-1)?.id === id) proposals.pop();
  }
  return proposals;
}
