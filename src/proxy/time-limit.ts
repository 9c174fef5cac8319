import { Script } from "node:vm";

const LIMIT_MS = 500;

let runner: Script | undefined;

/**
 * Runs work that involves a server's own regular expressions, which may never end. Undefined if it throws or overruns.
 * Work that was kept from the processor, as on a busy machine, has not overrun, and is begun again.
 */
export function withinTimeLimit<Result>(work: () => Result): Result | undefined {
  runner ??= new Script("work()");
  const before = process.cpuUsage();
  for (;;) {
    try {
      return runner.runInNewContext({ work }, { timeout: LIMIT_MS });
    } catch (error) {
      const { user, system } = process.cpuUsage(before);
      const isTimeout = (error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
      if (!isTimeout || (user + system) / 1000 > LIMIT_MS / 2) return undefined;
    }
  }
}
