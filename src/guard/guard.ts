import type { EventName } from "../audit/record.js";
import type { Config } from "../config/schema.js";
import { attempt } from "../util/errors.js";
import { applyAllowance, offerAllowance, settleAllowance } from "./allowance.js";
import { type AuditFields, auditFieldsOf } from "./audit-fields.js";
import { CallClassifier, type CallContext } from "./classify.js";
import type { Controls } from "./controls.js";
import { decide, isBlocked } from "./decide.js";
import type { Evaluation, Inspected } from "./evaluation.js";
import { type CallEvidence, evidenceFor } from "./evidence.js";
import { CallIdentity } from "./identity.js";
import { inspect } from "./inspect.js";
import { Lanes } from "./lanes.js";
import { mask } from "./mask.js";
import { type BodyOf, type Message, phaseOf } from "./message.js";
import { type AskUser, applyAnswer, openQuestion, type Question, type QuestionEnding } from "./question.js";
import type { Ruleset } from "./ruleset.js";
import { createScrub, scrubFor } from "./scrub.js";
import { noteRunning, type SessionState, updateSession, withAnswersFor } from "./session.js";
import type { SessionLog } from "./session-log.js";
import {
  type Cause,
  noteOf,
  type Refused,
  refusedFor,
  refusedForFault,
  TOO_MANY_REQUESTS,
  type Verdict,
} from "./verdict.js";

export interface GuardParts {
  readonly controls: Controls;
  readonly session: SessionState;
  readonly log: SessionLog;
}

/** A message's verdict and its record, which is not written yet. */
export interface Settlement<Body> {
  readonly verdict: Verdict<Body>;
  readonly fields: AuditFields;
  /** Set if it is refused for a state of the guard, which is then the reason given even if the record fails. */
  readonly fault?: Cause;
}

/** Takes over the messages that would keep other calls waiting. */
export interface SecondJudge {
  /** Runs `evaluate`, but gives undefined as soon as the message proves too large or awkward. */
  ifLight<Result>(message: Message, evaluate: () => Result): Result | undefined;
  /** Evaluates, asks and settles elsewhere, and leaves the session as if that had been done here. */
  settle(message: Message, handover: Handover): Promise<Settlement<unknown>>;
}

/** What a second judge needs of the first. */
export interface Handover {
  /** What has been made of the call's arguments. */
  readonly known: CallContext | undefined;
  /** Set if a result names its call anew, as a hook's does, so that nothing need be kept for it. */
  readonly isResultApart?: boolean;
  /** They never move, since other threads and processes take places in them meanwhile. */
  readonly counts: SessionState["counts"];
  /** Those that apply to the message, as they are now. */
  controls(): Controls;
  /** Gives undefined where nobody can be asked. */
  ask(question: Question): Promise<QuestionEnding | undefined>;
}

const LINE_CHARS = 1000;
const ERROR_CHARS = 500;

/** Judges messages for any front end, in two steps: `evaluate` changes nothing, and `commit` acts. */
export class Guard {
  readonly log: SessionLog;
  readonly classifier = new CallClassifier();
  readonly lanes = new Lanes();
  /** Set by a front end that carries several calls at once. */
  secondJudge: SecondJudge | undefined;
  readonly #controls: Controls;
  readonly #session: SessionState;

  constructor({ controls, session, log }: GuardParts) {
    this.#controls = controls;
    this.#session = session;
    this.log = log;
  }

  get rules(): Ruleset {
    return this.#controls.rules;
  }

  get config(): Config {
    return this.rules.config;
  }

  /** Both steps. Without `ask`, a message that needs an answer is blocked. */
  judge<Sent extends Message>(message: Sent, ask?: AskUser): Promise<Verdict<BodyOf<Sent>>> {
    const ahead = this.lanes.ahead(message);
    if (ahead) return ahead.then(() => this.judge(message, ask));
    const second = this.secondJudge;
    const light = second?.ifLight(message, () => this.evaluate(message));
    if (second && !light) return this.#judgeElsewhere(second, message, ask);

    const conclude = (evaluation: Evaluation<Sent>): Promise<Verdict<BodyOf<Sent>>> => {
      if (evaluation.action !== "ask" || !ask) return this.commit(evaluation);
      return ask(evaluation.question).then(
        (answer) => this.commit(evaluation, answer),
        (error) => this.commit(this.#failed(message, error)),
      );
    };
    const evaluation = this.evaluateWithEvidence(message, light);
    return evaluation instanceof Promise ? evaluation.then(conclude) : conclude(evaluation);
  }

  /** The first step, with a look at the disk if the call removes files or moves a secret. Only then is there anything to wait for. */
  evaluateWithEvidence<Sent extends Message>(
    message: Sent,
    evaluation = this.evaluate(message),
  ): Evaluation<Sent> | Promise<Evaluation<Sent>> {
    const gathering = "fault" in evaluation ? undefined : evidenceFor(evaluation, this.#session);
    return (
      gathering?.then(
        (evidence) => this.evaluate(message, evidence),
        (error) => this.#failed(message, error),
      ) ?? evaluation
    );
  }

  /** Classifies, detects and decides. It never throws: a message that cannot be inspected is to be blocked. */
  evaluate<Sent extends Message>(message: Sent, evidence?: CallEvidence): Evaluation<Sent> {
    const { rules, halt } = this.#controlsFor(message);
    const session = this.#session;
    if (!session.rateLimiter.hasRoomFor(message)) return { message, action: "block", fault: TOO_MANY_REQUESTS };
    try {
      if (phaseOf(message) !== "notice") session.memory.refresh(rules.taint);
      const inspection = inspect(message, { rules, session, classifier: this.classifier, evidence });
      const { call } = inspection.context;
      const identity = new CallIdentity(message, call, session.fingerprinter);
      const decisions = inspection.findings.flatMap((finding) => decide(finding, { message, call, identity }, rules));
      const inspected = { message, rules, inspection, identity, decisions };
      if (halt && phaseOf(message) !== "notice") return { ...inspected, action: "block" };
      return openQuestion({ ...inspected, decisions: applyAllowance(inspected) }, withAnswersFor(decisions, session));
    } catch (error) {
      return this.#failed(message, error);
    }
  }

  /** Updates the session and writes the record. Then the message is passed, masked or refused. */
  commit<Sent extends Message>(evaluation: Evaluation<Sent>, answer?: QuestionEnding): Promise<Verdict<BodyOf<Sent>>> {
    return this.#record(evaluation.message, this.settle(evaluation, answer));
  }

  /** All of `commit` but the writing of the record. Its verdict is not to be acted on before that. */
  settle<Sent extends Message>(evaluation: Evaluation<Sent>, answer?: QuestionEnding): Settlement<BodyOf<Sent>> {
    const { message } = evaluation;
    if ("fault" in evaluation) return this.#refuse(evaluation, evaluation.fault);
    try {
      // Read again, since the user may have halted all calls while a question was open.
      const halt = this.#haltFor(message);
      const answered = applyAnswer(evaluation, answer, this.#session);
      const settled = { ...evaluation, decisions: halt ? answered : settleAllowance(evaluation, answered) };
      const { decisions } = settled;
      updateSession(settled, this.#session, this.scrub, halt !== undefined);
      if (halt) return this.#refuse(settled, halt);

      const fields = this.describe(settled);
      const { pin } = settled.inspection;
      if (isBlocked(decisions)) return { fields, verdict: { ...this.#stop(settled, fields), pin } };

      const body = mask(settled, this.#session) as BodyOf<Sent>;
      noteRunning(settled, this.#session);
      return { fields, verdict: { allowed: true, body, note: noteOf(settled), decisions, pin } };
    } catch (error) {
      return this.settle(this.#failed(message, error));
    }
  }

  /** What the record of an evaluation would say, with every secret masked. */
  describe(evaluation: Evaluation | Inspected): AuditFields {
    if ("fault" in evaluation) return auditFieldsOf(evaluation, this.scrub, evaluation.fault);
    const scrub = scrubFor(evaluation.inspection, this.#session.taint);
    return auditFieldsOf(evaluation, scrub, this.#haltFor(evaluation.message));
  }

  /** Makes free text, such as a line of a server's stderr, fit to be shown or logged. */
  readonly scrub = (text: string, limit = LINE_CHARS): string => {
    this.#session.memory.refresh(this.rules.taint);
    return createScrub((part) => this.rules.scanner.scan(part), this.#session.taint)(text, limit);
  };

  /** Tells the user, and the log. */
  warn(event: EventName, text: string, server?: string): void {
    this.log.warn({ event, summary: this.scrub(text), server });
  }

  readonly #onFlood = (text: string, server: string): void => this.warn("server_problem", text, server);

  async #judgeElsewhere<Sent extends Message>(
    second: SecondJudge,
    message: Sent,
    ask: AskUser | undefined,
  ): Promise<Verdict<BodyOf<Sent>>> {
    const release = this.lanes.hold(message);
    const settlement = await second
      .settle(message, {
        known: this.classifier.known(message.call),
        counts: this.#session.counts,
        controls: () => this.#controlsFor(message),
        async ask(question) {
          // As anywhere, no other message waits for the user.
          release();
          return ask?.(question);
        },
      })
      .catch((error) => this.settle(this.#failed(message, error)));
    const halt = this.#haltFor(message);
    const isLate = halt && settlement.fault?.type !== halt.type;
    const last = isLate ? this.#refuse({ message, action: "block", fault: halt }, halt) : settlement;
    if (message.kind === "call") attempt(() => this.#session.counts.settle(message.call.id, last.verdict.allowed));
    return this.#record(message, last as Settlement<BodyOf<Sent>>).finally(release);
  }

  /** The kill switch stops calls and results. Lists and notifications go on. */
  #haltFor(message: Message): Cause | undefined {
    return phaseOf(message) === "notice" ? undefined : this.#controlsFor(message).halt;
  }

  #controlsFor(message: Message): Controls {
    return this.#controls.for?.(message) ?? this.#controls;
  }

  #failed<Sent extends Message>(message: Sent, error: unknown): Evaluation<Sent> {
    const why = `The message could not be checked: ${this.scrub((error as Error).message, ERROR_CHARS)}`;
    return { message, action: "block", fault: { type: "inspection_failed", rule: "fail_closed", why } };
  }

  #stop(settled: Inspected, fields: AuditFields): Refused {
    const nextStep = offerAllowance(settled, fields, scrubFor(settled.inspection, this.#session.taint));
    const blocks = fields.detections.filter(({ action }) => action === "block");
    return refusedFor(blocks, settled.message, nextStep, settled.decisions);
  }

  #refuse(evaluation: Evaluation | Inspected, fault: Cause): Settlement<never> {
    return { fault, fields: this.describe(evaluation), verdict: refusedForFault(fault, evaluation.message) };
  }

  /** Gives the verdict once its record is written, and a refusal if that cannot be done. */
  #record<Body>(message: Message, { verdict, fields, fault }: Settlement<Body>): Promise<Verdict<Body>> {
    const { rateLimiter } = this.#session;
    rateLimiter.count(message, this.#onFlood);
    // Recording each request of a flood is just what the limit prevents.
    const isRecorded = fault !== TOO_MANY_REQUESTS && rateLimiter.shouldRecord(message, fields, this.#onFlood);
    if (!isRecorded) return Promise.resolve(verdict);
    return this.log.message(message, fields).then(
      () => verdict,
      ({ message: why }: Error) =>
        fault ? verdict : refusedForFault({ type: "audit_log_unwritable", rule: "fail_closed", why }, message),
    );
  }
}
