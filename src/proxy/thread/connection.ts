import { once } from "node:events";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import type { Config } from "../../config/schema.js";
import type { Controls } from "../../guard/controls.js";
import type { LiveGuard } from "../../guard/open.js";
import type { Ruleset } from "../../guard/ruleset.js";
import { SessionMirror } from "../../guard/session-mirror.js";
import { errorCode } from "../../util/errors.js";
import type { Job, JobResult, Report, Subject, Task } from "./jobs.js";
import { memoryOf } from "./parcel.js";

/** A worker keeps the memory of its largest message, so it ends once it has had nothing to do for this long. */
const IDLE_MS = 30_000;
/** A quarter of the default. */
const NURSERY_MB = 12;
const LINES_PER_TURN = 10;

export type ThreadParts = Pick<LiveGuard, "guard" | "controls" | "session">;

/** One worker thread, from its start to its end. It takes one job at a time. */
export class WorkerConnection {
  hasEnded = false;
  readonly #parts: ThreadParts;
  readonly #worker: Worker;
  readonly #mirror: SessionMirror;
  readonly #failure: Promise<never>;
  #config: Config | undefined;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(program: string, parts: ThreadParts) {
    this.#parts = parts;
    this.#mirror = new SessionMirror(parts.session);
    this.#worker = new Worker(program, {
      argv: ["judge-thread"],
      // A program that embeds the guard has options of its own, such as `--eval` or a loader.
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: NURSERY_MB },
    });
    this.#failure = new Promise((_, reject) => {
      const fail = (error: Error): void => {
        this.hasEnded = true;
        const isOutOfMemory = errorCode(error) === "ERR_WORKER_OUT_OF_MEMORY";
        reject(isOutOfMemory ? new Error("it takes more memory than the guard may use.") : error);
      };
      this.#worker.on("error", fail).on("exit", () => fail(new Error("the thread that was checking it has ended.")));
    });
    this.#failure.catch(() => {});
  }

  /** Brings the worker's session up to date, and afterwards ours. */
  async run(subject: Subject, controls: () => Controls, task: Task): Promise<JobResult> {
    clearTimeout(this.#idleTimer);
    this.#worker.ref();
    await nextTurn();
    const changes: Uint8Array[] = [];
    for (const change of this.#mirror.changes()) {
      changes.push(change);
      await nextTurn();
    }
    const { rules, halt } = controls();
    const config = rules.config === this.#config ? undefined : rules.config;
    const moved = "message" in task ? [task.message.rest, task.message.body].flatMap(memoryOf) : [];
    this.#worker.postMessage({ ...task, ...subject, changes, config, halt } satisfies Job, moved);
    this.#config = rules.config;

    const [report] = (await Promise.race([this.#failure, once(this.#worker, "message")])) as [Report];
    for (const change of report.changes) {
      this.#mirror.take(change, rules);
      await nextTurn();
    }
    await this.#save(report.unsaved, rules);
    for (const summary of report.problems) this.#parts.guard.log.warn({ event: "state_damaged", summary });
    this.#worker.unref();
    if (!report.isHolding) this.#idleTimer = setTimeout(() => this.end(), IDLE_MS).unref();
    return report;
  }

  /** A few at a time, since the next call would otherwise wait while all of them are read back. */
  async #save(lines: readonly string[], { taint }: Ruleset): Promise<void> {
    const { memory } = this.#parts.session;
    for (let at = 0; at < lines.length; at += LINES_PER_TURN) {
      memory.save(lines.slice(at, at + LINES_PER_TURN).map((line) => JSON.parse(line)));
      memory.refresh(taint);
      await nextTurn();
    }
  }

  end(): void {
    this.hasEnded = true;
    void this.#worker.terminate();
  }
}
