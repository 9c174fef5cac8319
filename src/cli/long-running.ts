import { say } from "./stderr.js";

const SETTLED_MS = 300;
const FOR_TRAFFIC = [
  // Otherwise V8 grows its nursery to 32 MB, which messages that die at once have no use for.
  "--semi-space-growth-factor=1",
  // A call runs hundreds of small functions once each, which Node 20 would take thousands of calls to optimise.
  ...(process.versions.node.startsWith("20.") ? ["--interrupt-budget=12000"] : []),
];

export function runIdOf({ runId }: { readonly runId?: string }): string | undefined {
  return runId || process.env.AGENT_GUARD_RUN_ID || undefined;
}

/** Gives the exit code, once the process is told to stop or has failed. */
export function untilSignalled(): Promise<number> {
  return new Promise((end) => {
    process.stderr.on("error", () => {});
    for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, () => end(0));
    process.on("uncaughtException", (error) => {
      say(`stopping on an internal error: ${error.stack}`);
      end(1);
    });
  });
}

/** Not at start-up: a changed flag voids the saved bytecode of every module that is loaded afterwards. */
export function tuneForTraffic(): void {
  const tune = async (): Promise<void> => (await import("node:v8")).setFlagsFromString(FOR_TRAFFIC.join(" "));
  setTimeout(tune, SETTLED_MS).unref();
}
