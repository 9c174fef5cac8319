import { setImmediate as nextTurn } from "node:timers/promises";

const ITEMS_PER_TURN = 8;

/** Work that yields wherever other connections may have their turn. */
export type Sliced<Result = void> = Generator<void, Result, void>;

export function atOnce<Result>(work: Sliced<Result>): Result {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}

export async function inTurns<Result>(work: Sliced<Result>): Promise<Result> {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
    await nextTurn();
  }
}

/** For a long list of small jobs, such as the files of a patch. */
export async function* fewPerTurn<Item>(items: readonly Item[]): AsyncGenerator<Item> {
  for (const [index, item] of items.entries()) {
    if (index > 0 && index % ITEMS_PER_TURN === 0) await nextTurn();
    yield item;
  }
}
