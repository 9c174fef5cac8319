import { setImmediate as nextTurn } from "node:timers/promises";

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
