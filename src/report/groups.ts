const MAX_GROUPS = 1000;

export interface Group<T> {
  readonly latest: T;
  readonly count: number;
}

/** Folds repeats of the same thing into one, and forgets the oldest when there are very many. */
export class Groups<T> {
  total = 0;
  /** How many of the total were in groups that have been forgotten. */
  unlisted = 0;
  readonly #groups = new Map<string, Group<T>>();

  add(key: string, item: T): void {
    this.total++;
    this.#groups.set(key, { latest: item, count: (this.#groups.get(key)?.count ?? 0) + 1 });
    if (this.#groups.size < 2 * MAX_GROUPS) return;
    for (const [oldKey, { count }] of this.#groups) {
      if (this.#groups.size === MAX_GROUPS) break;
      this.#groups.delete(oldKey);
      this.unlisted += count;
    }
  }

  /** Oldest first. */
  list(): Group<T>[] {
    return [...this.#groups.values()];
  }
}
