import { BloomFilter } from "./bloom-filter.js";
import type { Access } from "./calls.js";
import { folderOf, nameOf } from "./format.js";

/** Roughly the memory that one tally may take: enough for a full log in which every call names a new path. */
const MAX_BYTES = 40 * 1024 * 1024;
const BYTES_PER_NAME = 112;

export interface Count {
  readonly name: string;
  calls: number;
  /** For a path. The two leave out the calls whose records do not tell which they were. */
  reads: number;
  writes: number;
}

/** `batch` marks the last list of names that counted it, which finds a repeat faster than a set for each call. */
type StampedCount = Count & { batch: number };

/** The higher, the earlier in a list. What scores 0 is not listed. */
export type Score = (count: Count) => number;

export const byCalls: Score = ({ calls }) => calls;
export const byReads: Score = ({ reads }) => reads;
export const byUnknownAccess: Score = ({ calls, reads, writes }) => calls - reads - writes;
export const byWrites: Score = ({ writes }) => writes;

/** Counts names, in bounded memory. */
export class Tally {
  /** Uses of names that came after the tally was full. */
  unlisted = 0;
  readonly #counts = new Map<string, StampedCount>();
  #bytes = 0;
  #batch = 0;
  /** The names that got in, once no more can. */
  #admitted: BloomFilter | undefined;

  get size(): number {
    return this.#counts.size;
  }

  /** Counts one call's use of a name. */
  add(name: string): void {
    this.#batch++;
    this.#count(name, undefined);
  }

  /** Counts each name once, however often one call mentions it. */
  addAll(names: readonly string[] | undefined, access?: Access): void {
    if (names === undefined) return;
    this.#batch++;
    for (const name of names) this.#count(name, access);
  }

  /** Adds what another tally has counted, under this name. */
  merge(name: string, { calls, reads, writes }: Count): void {
    const count = this.#find(name);
    if (count === undefined) return;
    count.calls += calls;
    count.reads += reads;
    count.writes += writes;
  }

  /** In order of first use. */
  all(): Iterable<Count> {
    return this.#counts.values();
  }

  /** How many names have a score. */
  sizeBy(score: Score): number {
    let size = 0;
    for (const count of this.#counts.values()) if (score(count) > 0) size++;
    return size;
  }

  /** The best first, without sorting all of them. */
  top(limit: number, score: Score = byCalls): Count[] {
    const best: Count[] = [];
    let least = 0;
    for (const count of this.#counts.values()) {
      const own = score(count);
      if (own <= least) continue;
      best.splice(best.findLastIndex((other) => score(other) >= own) + 1, 0, count);
      if (best.length > limit) best.pop();
      if (best.length === limit) least = score(best.at(-1) as Count);
    }
    return best;
  }

  #count(name: string, access: Access | undefined): void {
    const count = this.#find(name);
    if (count === undefined) this.unlisted++;
    if (count === undefined || count.batch === this.#batch) return;
    count.batch = this.#batch;
    count.calls++;
    if (access === "read") count.reads++;
    else if (access === "write") count.writes++;
  }

  /** Gives undefined for a new name that there is no room for. */
  #find(name: string): StampedCount | undefined {
    if (this.#bytes <= MAX_BYTES) return this.#counts.get(name) ?? this.#open(name);
    this.#admitted ??= new BloomFilter(this.#counts.keys());
    return this.#admitted.mayHave(name) ? this.#counts.get(name) : undefined;
  }

  #open(name: string): StampedCount {
    const count = { name, calls: 0, reads: 0, writes: 0, batch: 0 };
    this.#counts.set(name, count);
    this.#bytes += name.length + BYTES_PER_NAME;
    return count;
  }
}

export interface Folder extends Count {
  /** By name within the folder. */
  readonly files: Tally;
}

/** The most used folders of a tally of paths, and how many folders there are. */
export function topFolders(paths: Tally, limit: number): { readonly top: Folder[]; readonly size: number } {
  const folders = new Tally();
  for (const count of paths.all()) folders.merge(folderOf(count.name), count);
  const top = new Map(folders.top(limit).map((folder) => [folder.name, { ...folder, files: new Tally() }]));
  for (const count of paths.all()) top.get(folderOf(count.name))?.files.merge(nameOf(count.name), count);
  return { top: [...top.values()], size: folders.size };
}
