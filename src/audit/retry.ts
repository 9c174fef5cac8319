import { errorCode } from "../util/errors.js";

const MAX_PAUSE_MS = 4;
const TRIES = 50;

/** Tries again, for about a tenth of a second, while `work` fails for one of these reasons. */
export function retryOn<T>(codes: readonly string[], work: () => T): T {
  for (let tries = 1; ; tries++) {
    try {
      return work();
    } catch (error) {
      if (tries === TRIES || !codes.includes(errorCode(error) ?? "")) throw error;
      backOff();
    }
  }
}

/** Blocks for a random moment, so that rivals fall out of step. */
export function backOff(): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.random() * MAX_PAUSE_MS);
}
