/** Roughly the memory that one tally may take: enough for a full log in which every call names a new path. */
const MAX_BYTES = 28 * 1024 * 1024;
const BYTES_PER_NAME = 56;

export interface Count {
  readonly name: string;
  readonly calls: number;
}

/** Counts names, in bounded memory. */
export class Tally {
  /** Uses of names that came after the tally was full. */
  unlisted = 0;
  readonly #counts = new Map<string, number>();
  #bytes = 0;

  get size(): number {
    return this.#counts.size;
  }

  add(name: string, calls = 1): void {
    const count = this.#counts.get(name);
    if (count !== undefined) this.#counts.set(name, count + calls);
    else if (this.#bytes > MAX_BYTES) this.unlisted += calls;
    else {
      this.#counts.set(name, calls);
      this.#bytes += name.length + BYTES_PER_NAME;
    }
  }

  /** Counts each name once, however often one call mentions it. */
  addAll(names: readonly string[] | undefined): void {
    if (names !== undefined) for (const name of names.length > 1 ? new Set(names) : names) this.add(name);
  }

  /** In order of first use. */
  *all(): Generator<Count> {
    for (const [name, calls] of this.#counts) yield { name, calls };
  }

  /** The most used first, without sorting all of them. */
  top(limit: number): Count[] {
    const best: Count[] = [];
    for (const [name, calls] of this.#counts) {
      if (best.length === limit && calls <= (best.at(-1)?.calls ?? 0)) continue;
      best.splice(best.findLastIndex((other) => other.calls >= calls) + 1, 0, { name, calls });
      if (best.length > limit) best.pop();
    }
    return best;
  }
}

export interface Folder extends Count {
  /** By name within the folder. */
  readonly files: Tally;
}

/** The most used folders of a tally of paths, and how many folders there are. */
export function topFolders(paths: Tally, limit: number): { readonly top: Folder[]; readonly size: number } {
  const folders = new Tally();
  for (const { name, calls } of paths.all()) folders.add(folderOf(name), calls);
  const top = new Map(folders.top(limit).map((folder) => [folder.name, { ...folder, files: new Tally() }]));
  for (const { name, calls } of paths.all()) {
    const folder = folderOf(name);
    top.get(folder)?.files.add(name.slice(folder.length), calls);
  }
  return { top: [...top.values()], size: folders.size };
}

/** With its last separator, of either kind: a log can be read on another system. Empty for a bare name. */
export function folderOf(path: string): string {
  const slash = path.lastIndexOf("/", path.length - 2);
  return path.slice(0, (slash === -1 ? path.lastIndexOf("\\", path.length - 2) : slash) + 1);
}
