import { setTimeout as sleep } from "node:timers/promises";
import { Appender } from "./appender.js";
import { eventEntry } from "./event.js";
import { realLogPath } from "./files.js";
import { withLock } from "./lock.js";
import type { AuditEntry, EventName } from "./record.js";
import { TurnLost } from "./turn.js";

const IDLE_CHECK_MS = 5000;
const CROWDED_MS = 10;
const PROMPT_RESULT_MS = 2;

/** The `audit` section of the config. */
export interface AuditSettings {
  readonly path: string;
  readonly max_bytes: number;
  readonly keep_days?: number | undefined;
}

interface Waiting {
  readonly entry: AuditEntry;
  resolve(): void;
  reject(error: Error): void;
}

/** Appends to a log that other processes share. It touches nothing on disk before the first `append`. */
export class AuditLog {
  readonly #path: string;
  readonly #maxBytes: number;
  readonly #queue: Waiting[] = [];
  #appender: Appender | undefined;
  #draining: Promise<void> | undefined;
  #idleCheck: NodeJS.Timeout | undefined;
  #lastSeq = 0;
  #lookedAt = 0;
  #turnTakenAt = Number.NEGATIVE_INFINITY;

  constructor(settings: AuditSettings) {
    this.#path = settings.path;
    this.#maxBytes = settings.max_bytes;
  }

  /** Resolves once the line is in the file. Lines are written in the order of the calls. */
  append(entry: AuditEntry): Promise<void> {
    return new Promise((resolve, reject) => {
      if (this.#queue.push({ entry, resolve, reject }) > 1) return;
      this.#attempt(() => {
        if (this.#appender && this.#canGoOn(this.#appender, entry)) this.#writeQueue(this.#appender);
      });
      if (this.#queue.length > 0) this.#draining ??= this.#drain();
    });
  }

  async close(): Promise<void> {
    while (this.#draining !== undefined) await this.#draining;
    this.#replaceAppender(undefined);
  }

  /** A look at the file costs as much as the write, so the one taken for a call also serves its prompt result. */
  #canGoOn(appender: Appender, { phase }: AuditEntry): boolean {
    const now = performance.now();
    if (phase === "result" && now - this.#lookedAt < PROMPT_RESULT_MS) return true;
    this.#lookedAt = now;
    return appender.isCurrent();
  }

  async #drain(): Promise<void> {
    while (this.#queue.length > 0) {
      await this.#writeUnderLock().catch((error) => this.#fail(error));
    }
    this.#draining = undefined;
  }

  async #writeUnderLock(): Promise<void> {
    // A new turn lost in the middle of a call means a crowd. Standing back lets each writer finish a burst in one turn.
    const isCrowded = this.#queue[0]?.entry.phase === "result" && performance.now() - this.#turnTakenAt < CROWDED_MS;
    if (isCrowded) await sleep(Math.random() * 2 * CROWDED_MS);
    const path = realLogPath(this.#path);
    await withLock(path, () => this.#attempt(() => this.#writeQueue(this.#takeTurn(path))));
  }

  #attempt(work: () => void): void {
    try {
      work();
    } catch (error) {
      if (!(error instanceof TurnLost)) this.#fail(error);
    }
  }

  #takeTurn(path: string): Appender {
    const appender = new Appender(path);
    const { entry } = this.#queue[0] as Waiting;
    if (this.#appender?.wasWrittenByAnother(entry)) this.#queue.shift()?.resolve();
    this.#turnTakenAt = performance.now();
    this.#replaceAppender(appender);
    this.#noteDamage(appender, entry);
    return appender;
  }

  #noteDamage(appender: Appender, author: AuditEntry): void {
    const { head, torn } = appender.ending;
    const note = (event: EventName, summary: string, details: Record<string, unknown>): void => {
      const entry = eventEntry(author, { event, summary, details });
      // No rotation: the note belongs right after what it describes.
      appender.append(entry, Number.POSITIVE_INFINITY);
    };
    if (torn) note("torn_line", "The line before this one was cut short, by a crash or a full disk", torn);
    if (head.seq < this.#lastSeq) {
      const summary = `The log was deleted or cut while in use: it had reached record ${this.#lastSeq}`;
      note("records_missing", summary, { expected_seq: this.#lastSeq, found_seq: head.seq });
    }
    this.#lastSeq = appender.ending.head.seq;
  }

  #writeQueue(appender: Appender): void {
    for (let next = this.#queue[0]; next !== undefined; next = this.#queue[0]) {
      appender.append(next.entry, this.#maxBytes);
      this.#lastSeq = appender.ending.head.seq;
      this.#queue.shift();
      next.resolve();
    }
  }

  #fail(cause: unknown): void {
    const error = new Error(`Cannot write the audit log ${this.#path}: ${(cause as Error).message}`, { cause });
    this.#queue.shift()?.reject(error);
    this.#replaceAppender(undefined);
  }

  #replaceAppender(appender: Appender | undefined): void {
    const old = this.#appender;
    this.#appender = appender;
    old?.close();
    clearInterval(this.#idleCheck);
    if (appender !== undefined) this.#idleCheck = setInterval(() => this.#letGoIfOvertaken(), IDLE_CHECK_MS).unref();
  }

  // An idle proxy must not keep a rotated file open: its space would not be freed, and Windows could not replace it.
  #letGoIfOvertaken(): void {
    if (this.#draining !== undefined) return;
    this.#attempt(() => {
      if (!this.#appender?.isCurrent()) this.#replaceAppender(undefined);
    });
  }
}
