import { dirname, join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { CallContext } from "../../guard/classify.js";
import type { Handover, SecondJudge, Settlement } from "../../guard/guard.js";
import { bodyOf, type Call, type Message, phaseOf } from "../../guard/message.js";
import { withinEffort } from "../../util/effort.js";
import { parseAbridged } from "../../wire/abridged.js";
import { isLargeContainer } from "../../wire/json-pieces.js";
import { ABRIDGED_FROM_BYTES, parseLine, parseWhole } from "../../wire/parse-line.js";
import { inTurns, type Sliced } from "../../wire/slices.js";
import type { ThreadParts, WorkerConnection } from "./connection.js";
import { isWrittenByWorker, type JobResult, LAYOUTS, type PackedMessage, type Subject, type Task } from "./jobs.js";
import { asBuffer, pack } from "./parcel.js";

/** What a message may take of the main thread: about ten milliseconds, or a megabyte of plain text. */
const MAX_EFFORT = 10_000;

export interface ThreadOptions {
  readonly maxEffort?: number;
  /** The built command. */
  readonly program?: string;
}

const threads = new WeakMap<ThreadParts["session"], JudgeThread>();

/** The clients of one service share a session, and so a thread. */
export function judgeThreadFor(parts: ThreadParts): JudgeThread {
  const thread = threads.get(parts.session) ?? new JudgeThread(parts);
  threads.set(parts.session, thread);
  return thread;
}

/** Judges large and awkward messages on a worker thread, which starts when the first one comes. */
export class JudgeThread implements SecondJudge {
  readonly #parts: ThreadParts;
  readonly #options: ThreadOptions;
  /** The calls that the worker has classified, whose results must follow them there. */
  readonly #taken = new WeakSet<Call>();
  readonly #onHalt = new Set<() => void>();
  #connection: WorkerConnection | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(parts: ThreadParts, options: ThreadOptions = {}) {
    this.#parts = parts;
    this.#options = options;
    parts.controls.onChange(({ event }) => {
      if (event === "kill_switch_on") for (const stopWaiting of this.#onHalt) stopWaiting();
    });
  }

  ifLight<Result>(message: Message, evaluate: () => Result): Result | undefined {
    const { call } = message;
    const content = "body" in message ? ((message.body as { result?: unknown })?.result ?? message.body) : call.args;
    if (this.#taken.has(call) || isLargeContainer(content)) return undefined;
    return withinEffort(this.#options.maxEffort ?? MAX_EFFORT, evaluate);
  }

  /** On `kill` this fails at once. The worker goes on, so that the secrets of a withheld result are still learnt. */
  settle(message: Message, handover: Handover): Promise<Settlement<unknown>> {
    return new Promise((resolve, reject) => {
      const stopWaiting = (): void => reject(new Error("the user has halted all calls."));
      if (phaseOf(message) !== "notice") this.#onHalt.add(stopWaiting);
      void this.#settle(message, handover)
        .then(resolve, reject)
        .finally(() => this.#onHalt.delete(stopWaiting));
    });
  }

  close(): void {
    this.#connection?.end();
  }

  async #settle(
    message: Message,
    { known, counts, controls, ask, isResultApart }: Handover,
  ): Promise<Settlement<unknown>> {
    const { call } = message;
    if (message.kind === "call") this.#taken.add(call);
    // A removal may hold code, which cannot be sent, and matters only before the call.
    const context = known && !this.#taken.has(call) ? { ...known, call: { ...known.call, removals: [] } } : undefined;
    const sessionJournal = this.#parts.session.memory.sessionJournal?.name;
    const subject = { callId: call.id, sessionJournal, isRelayed: !isResultApart };
    const pastLimits = new Map<string, boolean>();
    const evaluate = (): Promise<JobResult> =>
      this.#run(subject, controls, async () => ({ message: await inTurns(packMessage(message, context)), pastLimits }));
    let outcome = await evaluate();
    while (!("settlement" in outcome)) {
      if ("failure" in outcome) throw new Error(outcome.failure);
      if ("limit" in outcome) {
        pastLimits.set(String(outcome.limit), counts.isPastLimit(call.id, ...outcome.limit));
        outcome = await evaluate();
        continue;
      }
      const asker = this.#connection;
      const answer = await ask(outcome.question);
      outcome = await this.#run(subject, controls, () => {
        if (this.#connection !== asker) throw new Error("the thread that was checking it has ended.");
        return { answer };
      });
    }
    const { verdict } = outcome.settlement;
    if (!verdict.allowed) return outcome.settlement;
    const body = verdict.body ? await inTurns(readBody(asBuffer(verdict.body), message, subject)) : bodyOf(message);
    return { ...outcome.settlement, verdict: { ...verdict, body } };
  }

  /** One job at a time, so that a worker which runs out of memory fails only the message that caused it. */
  #run(subject: Subject, controls: Handover["controls"], task: () => Promise<Task> | Task): Promise<JobResult> {
    const outcome = this.#queue.then(async () => {
      // The attempt on this thread has used up its turn.
      await nextTurn();
      const { WorkerConnection } = await import("./connection.js");
      if (!this.#connection || this.#connection.hasEnded) {
        const { program = join(dirname(import.meta.url), "agent-guard.js") } = this.#options;
        this.#connection = new WorkerConnection(program, this.#parts);
      }
      return this.#connection.run(subject, controls, await task());
    });
    // After a failure, nobody knows how much of the session the worker has.
    this.#queue = outcome.then(
      () => {},
      () => this.close(),
    );
    return outcome;
  }
}

function* packMessage(message: Message, context: CallContext | undefined): Sliced<PackedMessage> {
  const { body, layout, ...rest } = { body: undefined, layout: undefined, ...message };
  return { rest: yield* pack(rest), body: yield* pack(body), layout: LAYOUTS.indexOf(layout), context };
}

/** What the proxy only passes on keeps its bulk as bytes. A hook writes an answer of its own, and needs it all. */
function* readBody(json: Buffer, message: Message, subject: Subject): Sliced<unknown> {
  if (message.kind === "result" && subject.isRelayed) return yield* parseLine(json);
  const isAbridged = json.length >= ABRIDGED_FROM_BYTES && isWrittenByWorker(message, subject);
  return (isAbridged ? yield* parseAbridged(json) : undefined) ?? (yield* parseWhole(json));
}
