import type { EventName } from "../audit/record.js";
import type { Config } from "../config/schema.js";
import { applyAllowance, offerAllowance, settleAllowance } from "./allowance.js";
import { type AuditFields, auditFieldsOf } from "./audit-fields.js";
import { CallClassifier } from "./classify.js";
import type { Controls } from "./controls.js";
import { decide } from "./decide.js";
import type { Evaluation, Inspected } from "./evaluation.js";
import { type CallEvidence, evidenceFor, noteEnded, noteRunning } from "./evidence.js";
import { CallIdentity } from "./identity.js";
import { inspect } from "./inspect.js";
import { mask } from "./mask.js";
import { type BodyOf, type Message, phaseOf } from "./message.js";
import { type Ask, applyAnswer, openQuestion, type QuestionEnding } from "./question.js";
import type { Ruleset } from "./ruleset.js";
import { createScrub, scrubFor } from "./scrub.js";
import { rememberContent, type SessionState } from "./session.js";
import type { SessionLog } from "./session-log.js";
import {
  type Cause,
  noteFor,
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

const LINE_CHARS = 1000;
const ERROR_CHARS = 500;

/** Judges messages for any front end, in two steps: `evaluate` changes nothing, and `commit` acts. */
export class Guard {
  readonly log: SessionLog;
  readonly #controls: Controls;
  readonly #session: SessionState;
  readonly #classifier = new CallClassifier();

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
  judge<Sent extends Message>(message: Sent, ask?: Ask): Promise<Verdict<BodyOf<Sent>>> {
    const settle = (evaluation: Evaluation<Sent>): Promise<Verdict<BodyOf<Sent>>> => {
      if (evaluation.action !== "ask" || !ask) return this.commit(evaluation);
      return ask(evaluation.question).then(
        (answer) => this.commit(evaluation, answer),
        (error) => this.commit(this.#failed(message, error)),
      );
    };
    const evaluation = this.evaluateWithEvidence(message);
    return evaluation instanceof Promise ? evaluation.then(settle) : settle(evaluation);
  }

  /** The first step, with a look at the disk if the call removes files or moves a secret. Only then is there anything to wait for. */
  evaluateWithEvidence<Sent extends Message>(message: Sent): Evaluation<Sent> | Promise<Evaluation<Sent>> {
    const evaluation = this.evaluate(message);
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
    const { rules, halt } = this.#controls;
    const session = this.#session;
    if (!session.rateLimiter.hasRoomFor(message)) return { message, action: "block", fault: TOO_MANY_REQUESTS };
    try {
      if (phaseOf(message) !== "notice") session.memory.refresh(rules.taint);
      const inspection = inspect(message, { rules, session, classifier: this.#classifier, evidence });
      const { call } = inspection.context;
      const identity = new CallIdentity(message, call, session.fingerprinter);
      const decisions = inspection.findings.map((finding) => decide(finding, { message, call, identity }, rules));
      const inspected = { message, rules, inspection, identity, decisions };
      if (halt && phaseOf(message) !== "notice") return { ...inspected, action: "block" };
      return openQuestion({ ...inspected, decisions: applyAllowance(inspected) }, session);
    } catch (error) {
      return this.#failed(message, error);
    }
  }

  /** Updates the session and writes the record. Then the message is passed, masked or refused. */
  async commit<Sent extends Message>(
    evaluation: Evaluation<Sent>,
    answer?: QuestionEnding,
  ): Promise<Verdict<BodyOf<Sent>>> {
    const { message } = evaluation;
    this.#session.rateLimiter.count(message, this.#onFlood);
    if ("fault" in evaluation) return this.#refuse(evaluation, evaluation.fault);
    try {
      // Read again, since the user may have halted all calls while a question was open.
      const halt = this.#haltFor(message);
      const answered = applyAnswer(evaluation, answer, this.#session);
      const settled = { ...evaluation, decisions: halt ? answered : settleAllowance(evaluation, answered) };
      const { decisions, rules } = settled;
      rememberContent(settled, this.#session, this.scrub);
      noteEnded(settled, this.#session);
      if (halt) return await this.#refuse(settled, halt);

      const fields = this.describe(settled);
      if (decisions.some(({ action }) => action === "block")) {
        return (await this.#record(message, fields)) ?? this.#stop(settled, fields);
      }

      const body = mask(settled, this.#session) as BodyOf<Sent>;
      noteRunning(settled, this.#session);
      const note = rules.config.mode === "enforce" ? noteFor(decisions) : undefined;
      return (await this.#record(message, fields)) ?? { allowed: true, body, note, decisions };
    } catch (error) {
      return this.commit(this.#failed(message, error));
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

  /** The kill switch stops calls and results. Lists and notifications go on. */
  #haltFor(message: Message): Cause | undefined {
    return phaseOf(message) === "notice" ? undefined : this.#controls.halt;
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

  async #refuse(evaluation: Evaluation | Inspected, cause: Cause): Promise<Refused> {
    // Recording each request of a flood is just what the limit prevents.
    if (cause !== TOO_MANY_REQUESTS) await this.#record(evaluation.message, this.describe(evaluation));
    return refusedForFault(cause, evaluation.message);
  }

  /** Gives a refusal if the record cannot be written. */
  #record(message: Message, fields: AuditFields): Promise<Refused | undefined> | undefined {
    if (!this.#session.rateLimiter.shouldRecord(message, fields, this.#onFlood)) return undefined;
    return this.log.message(message, fields).then(
      () => undefined,
      ({ message: why }: Error) => refusedForFault({ type: "audit_log_unwritable", rule: "fail_closed", why }, message),
    );
  }
}
