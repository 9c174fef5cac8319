import { setImmediate as nextTurn } from "node:timers/promises";

const TURN_MS = 5;

/** For a list of jobs: other calls have their turn whenever these have taken a few milliseconds. */
export async function* fewPerTurn<Item>(items: readonly Item[]): AsyncGenerator<Item> {
  let turnEnd = performance.now() + TURN_MS;
  for (const item of items) {
    if (performance.now() > turnEnd) {
      await nextTurn();
      turnEnd = performance.now() + TURN_MS;
    }
    yield item;
  }
}
