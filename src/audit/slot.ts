import { closeSync, fstatSync, openSync, readSync, writeSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../util/errors.js";
import { makePrivateFolder, tryRemove } from "../util/files.js";
import type { Ending } from "./ending.js";
import { namesIn, pendingFolder, unlessMissing } from "./paths.js";

/** Making and removing a file costs more than all the rest of a write, so one serves this many records. */
const RECORDS_PER_SLOT = 64;
const ONE_BYTE = Buffer.alloc(1);

/** What a writer would do next: write `text` at `offset`, or rotate the log through the folder `id`. */
export type Proposal =
  | { readonly id: string; readonly kind: "write"; readonly offset: number; readonly text: string }
  | { readonly id: string; readonly kind: "rotate" };

type SlotLine = Proposal | { readonly id: string; readonly kind: "withdraw" | "written" };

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
    const open = (): number => openSync(join(pendingFolder(log), String(number)), "a+", 0o600);
    const makeAndOpen = (): number => {
      makePrivateFolder(pendingFolder(log));
      return open();
    };
    this.number = number;
    this.#fd = unlessMissing(open) ?? makeAndOpen();
  }

  /** Gives the proposals for this ending that came before this one, and still stand. Call it once for each ending. */
  propose(ending: Ending, proposal: Proposal): Proposal[] {
    const own = this.#append(ending, proposal);
    if (readSync(this.#fd, ONE_BYTE, 0, 1, this.#length) === 0) return [];
    const bytes = this.#read();
    const at = bytes.indexOf(own);
    if (at === -1) throw new Error("its file system does not keep appended lines whole; use a local disk");
    this.#length = at + own.length;
    return standing(bytes.toString("utf8", 0, at), ending);
  }

  /** It counts only if it comes right after the proposal. Otherwise another writer may be carrying that out. */
  withdraw(ending: Ending, { id }: Proposal): void {
    attempt(() => this.#append(ending, { id, kind: "withdraw" }));
  }

  /** Ends the proposals for this ending, so that none is carried out again if the log is cut back to it. */
  markWritten(ending: Ending, { id }: Proposal): void {
    attempt(() => this.#append(ending, { id, kind: "written" }));
  }

  close(): void {
    closeSync(this.#fd);
  }

  #append(ending: Ending, line: SlotLine): Buffer {
    const bytes = Buffer.from(prefixFor(ending) + JSON.stringify(line));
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
function prefixFor({ head, isFresh }: Ending): string {
  return `\n${head.seq} ${head.seq === 0 ? "" : head.hash.slice(0, 16)}${isFresh ? " fresh" : ""}:`;
}

function standing(text: string, ending: Ending): Proposal[] {
  const lines = text
    .split(prefixFor(ending))
    .slice(1)
    // A line that a crash has cut short does not parse.
    .flatMap((rest): SlotLine[] => attempt(() => [JSON.parse(rest.split("\n", 1)[0] as string)]) ?? []);
  const open = lines.slice(lines.findLastIndex(({ kind }) => kind === "written") + 1);
  return open.filter((line, at): line is Proposal => line.kind !== "withdraw" && open[at + 1]?.id !== line.id);
}
