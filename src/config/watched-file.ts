import { type Stats, statSync } from "node:fs";
import { attempt } from "../util/errors.js";
import { mayBeHalfWritten } from "./loosened.js";
import type { Config } from "./schema.js";

/** A file that has not been written to for this long is taken to be whole. */
export const SETTLE_MS = 2000;

/** `touched` leaves the text in force as it was, but the file may now be a link to somewhere else. */
export type FileChange =
  { readonly kind: "applied" | "touched" } | { readonly kind: "rejected"; readonly reason: string };

export interface Reader {
  /** Gives undefined if there is nothing to take from the file for now. */
  read(): string | undefined;
  parse(text: string): Config;
}

/** The last good version of one config file. */
export class WatchedFile {
  readonly path: string;
  config: Config | undefined;
  readonly #reader: Reader;
  #stamp: string | undefined;
  /** Set while an edit that may be half written is held back. */
  #settlesAt: number | undefined;

  constructor(path: string, reader: Reader) {
    this.path = path;
    this.#reader = reader;
  }

  get isSettling(): boolean {
    return this.#settlesAt !== undefined;
  }

  /** Costs one `stat`, so it can run before every call. Unlike a watcher, it cannot miss or trail an edit. */
  refresh(): FileChange | undefined {
    const stats = attempt(() => statSync(this.path));
    const stamp = stampOf(stats);
    const isNew = stamp !== this.#stamp;
    if (!isNew && (this.#settlesAt === undefined || Date.now() < this.#settlesAt)) return undefined;
    this.#stamp = stamp;
    this.#settlesAt = undefined;
    try {
      const text = this.#reader.read();
      const edited = text === undefined ? undefined : this.#reader.parse(text);
      if (!edited || edited.hash === this.config?.hash) return { kind: "touched" };
      const settlesAt = Math.min(stats?.mtimeMs ?? Infinity, Date.now()) + SETTLE_MS;
      if (isNew && settlesAt > Date.now() && this.config && mayBeHalfWritten(this.config, edited)) {
        this.#settlesAt = settlesAt;
        return { kind: "touched" };
      }
      this.config = edited;
      return { kind: "applied" };
    } catch (error) {
      return { kind: "rejected", reason: (error as Error).message };
    }
  }
}

function stampOf(stats: Stats | undefined): string {
  return stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs} ${stats.mtimeMs}` : "";
}
