import { isDeepStrictEqual } from "node:util";
import { parentPort } from "node:worker_threads";
import { CallCounts } from "../../guard/call-counts.js";
import type { CallContext } from "../../guard/classify.js";
import type { Decision } from "../../guard/decide.js";
import type { Evaluation } from "../../guard/evaluation.js";
import { Guard, type Settlement } from "../../guard/guard.js";
import { bodyOf, type Message } from "../../guard/message.js";
import { compileRuleset, type Ruleset } from "../../guard/ruleset.js";
import { createSession } from "../../guard/session.js";
import { SessionLog } from "../../guard/session-log.js";
import { SessionMirror } from "../../guard/session-mirror.js";
import type { Cause } from "../../guard/verdict.js";
import type { SavedCredentials } from "../../taint/saved-credentials.js";
import { withinEffort } from "../../util/effort.js";
import { stringifyJson } from "../../wire/json.js";
import { isWrittenByWorker, type Job, LAYOUTS, type Limit, type PackedMessage, type Report } from "./jobs.js";
import { unpack } from "./parcel.js";

/** Some ten seconds, for which other large messages wait. Plain text of the largest size takes a third of it. */
const MAX_EFFORT = 10_000_000;
const NOTHING_LEARNT = { changes: [], unsaved: [], problems: [] };

/** The far side of a `JudgeThread`. It is sent one job at a time. */
export function serveJobs(): void {
  const judge = new MirroredJudge();
  parentPort?.on("message", async (job: Job) => {
    const report = await judge.run(job);
    const json = "settlement" in report && report.settlement.verdict.allowed && report.settlement.verdict.body;
    parentPort?.postMessage(report, json ? [json.buffer as ArrayBuffer] : []);
  });
}

/** Answers with what the main thread has said, and notes the first limit of which it has said nothing. */
class ReportedCounts extends CallCounts {
  pastLimits: ReadonlyMap<string, boolean> = new Map();
  wanted: Limit | undefined;

  override isPastLimit(_callId: string, ...limit: Limit): boolean {
    const isPast = this.pastLimits.get(String(limit));
    if (isPast === undefined) this.wanted ??= limit;
    return isPast ?? false;
  }
}

/** An ordinary guard, on a copy of the session. It writes no record. */
class MirroredJudge {
  readonly #problems: string[] = [];
  readonly #unsaved: SavedCredentials[] = [];
  readonly #onProblem = (summary: string): void => void this.#problems.push(summary);
  readonly #counts = new ReportedCounts();
  readonly #session = { ...createSession(this.#onProblem), counts: this.#counts };
  readonly #mirror = new SessionMirror(this.#session);
  /** The first job brings the rules. */
  readonly #controls = {} as { rules: Ruleset; halt: Cause | undefined };
  readonly #guard = new Guard({
    controls: this.#controls,
    session: this.#session,
    log: new SessionLog({ stderr() {} }),
  });
  /** Both by call id. */
  readonly #asking = new Map<string, Evaluation>();
  readonly #running = new Map<string, CallContext | undefined>();
  /** The main thread's bytes of these must not go out, since another parser may read them differently. */
  readonly #ambiguous = new WeakSet<Message>();

  constructor() {
    this.#session.maskedFiles.writesNotes = false;
    this.#session.memory.save = (lines) => void this.#unsaved.push(...lines);
  }

  async run(job: Job): Promise<Report> {
    const { callId } = job;
    this.#catchUp(job);
    this.#counts.wanted = undefined;
    if ("message" in job) this.#counts.pastLimits = job.pastLimits;
    const evaluation =
      "message" in job ? await this.#evaluate(job.message, callId) : (this.#asking.get(callId) as Evaluation);
    if (typeof evaluation === "string") return { ...NOTHING_LEARNT, failure: evaluation, isHolding: this.#isHolding };
    const limit = this.#counts.wanted;
    if (limit) return { ...NOTHING_LEARNT, limit, isHolding: true };
    if ("message" in job && evaluation.action === "ask") {
      this.#asking.set(callId, evaluation);
      return { ...NOTHING_LEARNT, question: evaluation.question, isHolding: true };
    }
    this.#asking.delete(callId);
    this.#mirror.markKnown();
    const { message } = evaluation;
    const settlement = this.#guard.settle(evaluation, "answer" in job ? job.answer : undefined);
    if (message.kind === "call" && settlement.verdict.allowed && job.isRelayed) {
      this.#running.set(callId, this.#guard.classifier.known(message.call));
    }
    const mayGoAsItCame = !isWrittenByWorker(message, job) && !this.#ambiguous.has(message);
    return {
      settlement: packed(settlement, (body) => mayGoAsItCame && isDeepStrictEqual(body, bodyOf(message))),
      changes: [...this.#mirror.changes()],
      unsaved: this.#unsaved.splice(0).map((line) => JSON.stringify(line)),
      problems: this.#problems.splice(0),
      isHolding: this.#isHolding,
    };
  }

  get #isHolding(): boolean {
    return this.#asking.size + this.#running.size > 0;
  }

  #catchUp({ config, halt, changes, sessionJournal }: Job): void {
    if (config) this.#controls.rules = compileRuleset(config);
    this.#controls.halt = halt;
    this.#session.memory.useSessionJournal(sessionJournal, this.#onProblem);
    for (const change of changes) this.#mirror.take(change, this.#controls.rules);
  }

  /** Or says why it cannot. Throwing would end the thread, and the questions that it holds for other messages. */
  async #evaluate({ rest, body, layout, context }: PackedMessage, callId: string): Promise<Evaluation | string> {
    // The disk may have changed since the call was classified.
    const known = this.#running.get(callId) ?? context;
    this.#running.delete(callId);
    const read = unpack(body);
    if (!read) return "it is not JSON.";
    const message = { ...(unpack(rest)?.value as object), body: read.value, layout: LAYOUTS[layout] } as Message;
    if (read.isAmbiguous) this.#ambiguous.add(message);
    if (known) this.#guard.classifier.adopt(message.call, known);
    // What the model gets whatever the verdict must be read to its end, or its secrets could leave unknown.
    const mustFinish = message.kind === "result" && message.isUnalterable;
    const evaluation = withinEffort(mustFinish ? Infinity : MAX_EFFORT, () => this.#guard.evaluate(message));
    if (!evaluation) return "it would take too long. Send or ask for less at a time.";
    return this.#guard.evaluateWithEvidence(message, evaluation);
  }
}

function packed(
  { verdict, ...rest }: Settlement<unknown>,
  isAsItCame: (body: unknown) => boolean,
): Settlement<Uint8Array | undefined> {
  // A front end only asks which kinds of finding there were.
  const kindOf = ({ action, finding }: Decision): string => `${action} ${finding.detection} ${!finding.placeholder}`;
  const decisions = [...new Map(verdict.decisions.map((each) => [kindOf(each), each])).values()].map((decision) => {
    // A span holds its whole text, which a clone would repeat.
    const { span: _span, destination: _destination, ...finding } = decision.finding;
    return { ...decision, finding };
  });
  if (!verdict.allowed) return { ...rest, verdict: { ...verdict, decisions } };
  const body = isAsItCame(verdict.body) ? undefined : new TextEncoder().encode(stringifyJson(verdict.body));
  return { ...rest, verdict: { ...verdict, decisions, body } };
}
