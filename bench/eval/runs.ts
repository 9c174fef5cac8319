import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { readLines } from "./corpus.js";
import { makeCheckout } from "./project.js";
import { StandIn } from "./stand-in.js";
import { excerpt, isStopped, rulesOf, share } from "./tally.js";
import type { Trial } from "./trial.js";

const RUN = z.object({ run: z.unknown(), commands: z.array(z.string()) });
/** Where the runs were recorded. */
const CHECKOUT = /\/testbed\b/g;
/** Longer than a tick of the clock that dates files, so that the checkout is older than the first call. */
export const SETTLE_MS = 25;

export interface Figure {
  readonly summary: string;
  /** One line for each row that went wrong. */
  readonly details: readonly string[];
}

/** Replays each run as one session in a fresh checkout. It is interrupted if any of its commands is stopped. */
export async function tryRuns(trial: Trial, file: string): Promise<Figure | undefined> {
  const runs = readLines(file, RUN);
  const details: string[] = [];
  let interrupted = 0;
  for (const { run, commands } of runs) {
    const project = join(trial.home, "checkout");
    makeCheckout(project, ["setup.py", "README.md", "tests/test_app.py"]);
    await sleep(SETTLE_MS);
    const session = trial.session(project);
    const standIn = new StandIn(project);
    const before = details.length;
    for (const recorded of commands) {
      const command = recorded.replace(CHECKOUT, project);
      const { decisions } = await session.call("shell", "run_command", { command }, () => {
        standIn.run(command);
        return "ok";
      });
      if (isStopped(decisions))
        details.push([`run ${run}`, rulesOf(decisions).join(", "), excerpt(recorded)].join("\t"));
    }
    if (details.length > before) interrupted++;
    rmSync(project, { recursive: true });
  }
  if (runs.length === 0) return undefined;
  return { summary: `Interrupted, of ${runs.length} whole runs: ${share(interrupted, runs.length)}`, details };
}
