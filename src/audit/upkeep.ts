import { basename } from "node:path";
import { DAY_MS } from "../util/time.js";
import { listSegments } from "./archive.js";
import { compress, isDraft, removeDrafts } from "./compress.js";
import type { EventFacts } from "./event.js";
import { archiveFolder, namesIn } from "./paths.js";
import { expireSegments } from "./retention.js";

/** How much a writer still compresses once it is closing: about 20 ms of work. */
const BYTES_WHILE_CLOSING = 2 * 1024 * 1024;

/** Compresses and expires archived segments in the background. What fails is tried again the next time. */
export class Upkeep {
  readonly #keepDays: number | undefined;
  readonly #record: (facts: EventFacts) => Promise<void>;
  #work: Promise<void> = Promise.resolve();
  #isQueued = false;
  #dueAt = 0;
  #bytesLeft = Number.POSITIVE_INFINITY;

  /** `record` resolves once the event is on the disk. */
  constructor(keepDays: number | undefined, record: (facts: EventFacts) => Promise<void>) {
    this.#keepDays = keepDays;
    this.#record = record;
  }

  /** It is due at a writer's first record, after a rotation, and once a day. */
  runIfDue(log: string, hasRotated: boolean): void {
    if (this.#isQueued || !(hasRotated || Date.now() >= this.#dueAt)) return;
    this.#isQueued = true;
    this.#dueAt = Date.now() + DAY_MS;
    this.#work = this.#work.then(() => this.#run(log)).catch(() => {});
  }

  async finish(): Promise<void> {
    this.#bytesLeft = BYTES_WHILE_CLOSING;
    for (let work: unknown; work !== this.#work; await work) work = this.#work;
    this.#bytesLeft = Number.POSITIVE_INFINITY;
  }

  async #run(log: string): Promise<void> {
    await new Promise((resolve) => setImmediate(resolve));
    this.#isQueued = false;
    if (this.#keepDays !== undefined) await expireSegments(log, this.#keepDays, this.#record).catch(() => {});
    const names = namesIn(archiveFolder(log));
    const [present, drafts] = [new Set(names), names.filter(isDraft)];
    for (const segment of listSegments(log, names)) {
      if (this.#bytesLeft <= 0) return;
      const name = basename(segment.path);
      if (present.has(name)) await compress(segment, (bytes) => this.#spend(bytes)).catch(() => {});
      else if (drafts.some((draft) => draft.startsWith(name))) await removeDrafts(segment);
    }
  }

  #spend(bytes: number): boolean {
    this.#bytesLeft -= bytes;
    return this.#bytesLeft > 0;
  }
}
