import { closeSync, openSync, readSync, writeSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../util/errors.js";
import { makePrivateFolder, tryRemove } from "../util/files.js";
import { retryOn } from "../util/retry.js";
import { type Ending, findLastLink } from "./ending.js";
import { withLogFile } from "./log-file.js";
import { namesIn, pendingFolder, unlessMissing } from "./paths.js";

const CHUNK = Buffer.allocUnsafe(64 * 1024);

/** What a writer would do next: write `text` at `offset`, or rotate the log through the folder `id`. */
export type Proposal =
  | { readonly id: string; readonly kind: "write"; readonly offset: number; readonly text: string }
  | { readonly id: string; readonly kind: "rotate" };

type Withdrawal = { readonly id: string; readonly kind: "withdraw" };

/**
 * The file in which writers agree on what follows one record. Each appends its proposal, and the system puts appends in
 * one order that all can read. The file may be removed only once the log has moved past that record.
 */
export class Slot {
  readonly #fd: number;

  constructor(log: string, name: string) {
    const path = join(pendingFolder(log), name);
    const open = (): number => openSync(path, "a+", 0o600);
    const makeAndOpen = (): number => {
      makePrivateFolder(pendingFolder(log));
      return open();
    };
    // A writer that closes takes the empty folder with it. Windows refuses to open a file while it is being removed.
    this.#fd = retryOn(["ENOENT", "EPERM"], () => unlessMissing(open) ?? makeAndOpen());
  }

  /** Gives the proposals that came before this one, and still stand. */
  propose(proposal: Proposal): Proposal[] {
    const own = this.#append(proposal);
    // Nothing lies past the length of its own line, so no other came first.
    if (readSync(this.#fd, CHUNK, 0, 1, own.length) === 0) return [];
    const bytes = this.#read();
    const at = bytes.indexOf(own);
    if (at === -1) throw new Error("its file system does not keep appended lines whole; use a local disk");
    // A line that a crash has cut short does not parse.
    const lines = bytes.toString("utf8", 0, at).split("\n").slice(1);
    const earlier = lines.flatMap((line): (Proposal | Withdrawal)[] => attempt(() => [JSON.parse(line)]) ?? []);
    return earlier.filter(
      (each, index): each is Proposal => each.kind !== "withdraw" && earlier[index + 1]?.id !== each.id,
    );
  }

  /** It counts only if it comes right after the proposal. Otherwise another writer may be carrying that out. */
  withdraw({ id }: Proposal): void {
    attempt(() => this.#append({ id, kind: "withdraw" }));
  }

  close(): void {
    closeSync(this.#fd);
  }

  #append(line: Proposal | Withdrawal): Buffer {
    const bytes = Buffer.from(`\n${JSON.stringify(line)}`);
    // Only one write is atomic. A full disk first takes a part, and names the cause at the next try.
    while (writeSync(this.#fd, bytes) < bytes.length);
    return bytes;
  }

  #read(): Buffer {
    const chunks: Buffer[] = [];
    for (let length = CHUNK.length; length === CHUNK.length; ) {
      length = readSync(this.#fd, CHUNK, 0, CHUNK.length, chunks.length * CHUNK.length);
      chunks.push(Buffer.from(CHUNK.subarray(0, length)));
    }
    return Buffer.concat(chunks);
  }
}

/** It stays the same while the next line is half written. */
export function slotName({ head, isFresh }: Ending): string {
  return `${head.seq}-${head.seq === 0 ? "none" : encodeURIComponent(head.hash.slice(0, 16))}${isFresh ? "-fresh" : ""}`;
}

export function removeSlot(log: string, name: string): void {
  tryRemove(join(pendingFolder(log), name));
}

/** Removes the slots that the log has moved past, which killed writers leave. */
export function removeUsedSlots(log: string): void {
  const seq = withLogFile(log, findLastLink)?.head.seq ?? 0;
  for (const name of namesIn(pendingFolder(log))) if (Number.parseInt(name, 10) < seq) removeSlot(log, name);
}
