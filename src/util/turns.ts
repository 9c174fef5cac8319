import { setImmediate as nextTurn } from "node:timers/promises";

/** For a long list of small jobs: other calls have their turn after every `count` of them. */
export async function* fewPerTurn<Item>(items: readonly Item[], count: number): AsyncGenerator<Item> {
  for (const [index, item] of items.entries()) {
    if (index > 0 && index % count === 0) await nextTurn();
    yield item;
  }
}
