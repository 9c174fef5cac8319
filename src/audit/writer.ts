import { dirname } from "node:path";
import { Appender } from "./appender.js";
import { type Author, eventEntry } from "./event.js";
import { flushFile, flushFolder } from "./flush.js";
import { rotatedPath } from "./paths.js";
import type { AuditEntry } from "./record.js";
import { Upkeep } from "./upkeep.js";

const FLUSH_DELAY_MS = 500;

/** The `audit` section of the config. */
export interface AuditSettings {
  readonly path: string;
  readonly max_bytes: number;
  readonly keep_days?: number | undefined;
}

/** Appends to a log that other processes share. It touches nothing on disk before the first `append`. */
export class AuditLog {
  readonly #path: string;
  readonly #appender: Appender;
  readonly #upkeep: Upkeep;
  /** Where the last record went, and whose it was. */
  #last: { readonly log: string; readonly author: Author } | undefined;
  #flushTimer: NodeJS.Timeout | undefined;
  #flushing: Promise<void> = Promise.resolve();
  #flushFailure: unknown;

  constructor({ path, max_bytes, keep_days }: AuditSettings) {
    this.#path = path;
    this.#appender = new Appender(path, max_bytes);
    this.#upkeep = new Upkeep(keep_days, async (facts) => {
      await this.append(eventEntry(this.#last?.author as Author, facts));
      await this.#flush();
      if (this.#flushFailure !== undefined) throw this.#flushFailure;
    });
  }

  /** Resolves once the line is in the file. Lines are written in the order of the calls. */
  async append(entry: AuditEntry): Promise<void> {
    this.#reportFlushFailure();
    try {
      const { log, hasRotated } = this.#appender.append(entry);
      this.#last = { log, author: entry };
      // The timer keeps the process alive, so that a host which never calls `close` still flushes.
      this.#flushTimer ??= setTimeout(() => this.#flush(), FLUSH_DELAY_MS);
      this.#upkeep.runIfDue(log, hasRotated);
    } catch (error) {
      throw this.#describe(error);
    }
  }

  /** Resolves once every record is on the disk itself. Without `flush`, the system writes them in its own time. */
  async close({ flush = true } = {}): Promise<void> {
    await this.#upkeep.finish();
    await (this.#flushTimer === undefined ? this.#flushing : this.#flush(flush));
    this.#reportFlushFailure();
  }

  #flush(toDisk = true): Promise<void> {
    clearTimeout(this.#flushTimer);
    this.#flushTimer = undefined;
    this.#appender.release();
    if (!toDisk) return this.#flushing;
    const log = this.#last?.log ?? this.#path;
    this.#flushing = this.#flushing
      .then(async () => {
        // In the order in which a file takes these names. One that has gone further is flushed as it is compressed.
        await flushFile(log);
        await flushFile(rotatedPath(log));
        await flushFolder(dirname(log));
      })
      .catch((error) => {
        this.#flushFailure = error;
      });
    return this.#flushing;
  }

  /** Nobody waits for a flush, so its failure goes to the next caller. */
  #reportFlushFailure(): void {
    const failure = this.#flushFailure;
    this.#flushFailure = undefined;
    if (failure !== undefined) throw this.#describe(failure);
  }

  #describe(cause: unknown): Error {
    return new Error(`Cannot write the audit log ${this.#path}: ${(cause as Error).message}`, { cause });
  }
}
