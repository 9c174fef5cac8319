import { type Dirent, lstat, type Stats } from "node:fs";
import { open, readdir } from "node:fs/promises";
import { promisify } from "node:util";
import { hasWildcard } from "../classify/glob.js";
import { compileShellName } from "../classify/paths/expand.js";
import { join } from "../classify/paths/spelling.js";
import { errorCode } from "../util/errors.js";

export interface Limits {
  readonly milliseconds: number;
  readonly entries: number;
}

/** How many folders to list, and entries to look at, at once. More would keep the audit log waiting for a thread. */
export const BATCH = 16;
const STAT_BATCH = 256;

/** How much is read of one file, and of all the files of one call. */
export const MAX_FILE_BYTES = 4 * 1024 * 1024;
const MAX_BYTES = 64 * MAX_FILE_BYTES;

/** The one in `node:fs/promises` takes twice as long. */
const statEntry = promisify(lstat);

const ABSENT = /^(?:ENOENT|ENOTDIR)$/;

/** Reads the disk for one call, and holds up no other. Whatever cannot be read, or is past the limits, throws. */
export class Reader {
  readonly signal: AbortSignal;
  /** Rejects when the time is up. A disk that hangs never comes back to look at the signal. */
  readonly timeUp: Promise<never>;
  #entriesLeft: number;
  #bytesLeft = MAX_BYTES;

  constructor({ milliseconds, entries }: Limits) {
    this.signal = AbortSignal.timeout(milliseconds);
    this.timeUp = new Promise((_, reject) => this.signal.addEventListener("abort", reject, { once: true }));
    this.timeUp.catch(() => undefined);
    this.#entriesLeft = entries;
  }

  /** Undefined if there is no such entry. A link is not followed. */
  async stat(path: string): Promise<Stats | undefined> {
    this.signal.throwIfAborted();
    return statEntry(path).catch(unlessAbsent);
  }

  /** Each of the paths that exists, with its status. */
  async *statAll(paths: readonly string[]): AsyncGenerator<[string, Stats]> {
    for (let start = 0; start < paths.length; start += STAT_BATCH) {
      this.signal.throwIfAborted();
      const batch = paths.slice(start, start + STAT_BATCH);
      const found = await Promise.all(batch.map((path) => statEntry(path).catch(unlessAbsent)));
      for (const [at, stats] of found.entries()) if (stats) yield [batch[at] as string, stats];
    }
  }

  /** The start of a regular file, or undefined for anything else. Opening a pipe could wait for ever. */
  async read(path: string, maxBytes = MAX_FILE_BYTES): Promise<Buffer | undefined> {
    const stats = await this.stat(path);
    if (!stats?.isFile()) return undefined;
    const size = Math.min(stats.size, maxBytes);
    if (size > this.#bytesLeft) throw new Error("too many bytes");
    this.#bytesLeft -= size;
    const file = await open(path);
    const { buffer, bytesRead } = await file.read(Buffer.alloc(size), 0, size, 0).finally(() => file.close());
    return buffer.subarray(0, bytesRead);
  }

  async list(folder: string): Promise<Dirent[]> {
    this.signal.throwIfAborted();
    const entries = (await readdir(folder, { withFileTypes: true }).catch(unlessAbsent)) ?? [];
    this.count(entries.length);
    return entries;
  }

  /** Takes entries that are looked at from what the call has left. */
  count(entries: number): void {
    this.signal.throwIfAborted();
    this.#entriesLeft -= entries;
    if (this.#entriesLeft < 0) throw new Error("too many entries");
  }

  /** The paths that an absolute glob may match. `withHidden` lets a wildcard stand for a leading dot. */
  async expand(glob: string, withHidden: boolean): Promise<string[]> {
    const parts = glob.replace(/\/\*\*$/, "/**/*").split("/");
    const first = parts.findIndex(hasWildcard);
    let paths = [parts.slice(0, first).join("/") || "/"];
    for (const part of parts.slice(first)) {
      const next: string[][] = [];
      for (const folder of paths) next.push(await this.#step(folder, part, withHidden));
      paths = next.flat();
    }
    return paths;
  }

  async #step(folder: string, part: string, withHidden: boolean): Promise<string[]> {
    if (!hasWildcard(part)) return [join(folder, part)];
    if (part === "**") return this.#foldersIn(folder);
    const matches = compileShellName(part);
    const names = (await this.list(folder)).map(({ name }) => name);
    return names
      .filter((name) => matches(name) || (withHidden && matches(`_${name}`)))
      .map((name) => join(folder, name));
  }

  async #foldersIn(top: string): Promise<string[]> {
    const folders = [top];
    for (const folder of folders) {
      for (const entry of await this.list(folder)) if (entry.isDirectory()) folders.push(join(folder, entry.name));
    }
    return folders;
  }
}

function unlessAbsent(error: unknown): undefined {
  if (!ABSENT.test(errorCode(error) ?? "")) throw error;
  return undefined;
}
