export interface Group<T> {
  readonly latest: T;
  readonly count: number;
}

/** Counts all that is added, and keeps the latest. */
export class Latest<T> {
  total = 0;
  readonly #limit: number;
  readonly #ring: T[] = [];

  constructor(limit: number) {
    this.#limit = limit;
  }

  get unlisted(): number {
    return this.total - this.#ring.length;
  }

  add(item: T): void {
    this.#ring[this.total++ % this.#limit] = item;
  }

  /** Oldest first. */
  list(): T[] {
    const oldest = this.total % this.#limit;
    return [...this.#ring.slice(oldest), ...this.#ring.slice(0, oldest)];
  }

  /** Folds repeats into one, in the place of the last. */
  groups(keyOf: (item: T) => string): Group<T>[] {
    const groups = new Map<string, Group<T>>();
    for (const item of this.list()) {
      const key = keyOf(item);
      const count = (groups.get(key)?.count ?? 0) + 1;
      groups.delete(key);
      groups.set(key, { latest: item, count });
    }
    return [...groups.values()];
  }
}
