import { setImmediate as nextTurn } from "node:timers/promises";

/** How much one connection may copy, decode or search in its turn. */
export const BYTES_PER_TURN = 1024 * 1024;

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

/** Like `Buffer.concat`, but the buffer has its memory to itself, and so can be handed to another thread. */
export function* joined(pieces: readonly Uint8Array[]): Sliced<Buffer> {
  const whole = Buffer.allocUnsafeSlow(pieces.reduce((size, { length }) => size + length, 0));
  let [filled, turnEnd] = [0, BYTES_PER_TURN];
  for (const piece of pieces) {
    for (let at = 0; at < piece.length; at += BYTES_PER_TURN) {
      if (filled >= turnEnd) {
        yield;
        turnEnd = filled + BYTES_PER_TURN;
      }
      const part = piece.subarray(at, at + BYTES_PER_TURN);
      whole.set(part, filled);
      filled += part.length;
    }
  }
  return whole;
}
