import { errorCode } from "./errors.js";

const MAX_PAUSE_MS = 4;

/** Windows gives these while another program, such as a guard or a virus scanner, has the file open. */
export const FILE_IN_USE = ["EPERM", "EBUSY"];

/** Tries again, about every 2 ms, while `work` fails for one of these reasons. */
export function retryOn<T>(codes: readonly string[], work: () => T, maxTries = 50): T {
  for (let tries = 1; ; tries++) {
    try {
      return work();
    } catch (error) {
      if (tries === maxTries || !codes.includes(errorCode(error) ?? "")) throw error;
      backOff();
    }
  }
}

/** Blocks for a random moment, so that rivals fall out of step. */
export function backOff(): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.random() * MAX_PAUSE_MS);
}
