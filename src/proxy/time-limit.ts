import { Script } from "node:vm";

const LIMIT_MS = 500;

let runner: Script | undefined;

/**
 * Runs work that involves a server's own regular expressions, which may never end. Undefined if it throws or overruns.
 */
export function withinTimeLimit<Result>(work: () => Result): Result | undefined {
  runner ??= new Script("work()");
  try {
    return runner.runInNewContext({ work }, { timeout: LIMIT_MS });
  } catch {
    return undefined;
  }
}
