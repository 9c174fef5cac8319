import { Placeholders } from "../taint/placeholders.js";
import { TaintTracker } from "../taint/tracker.js";
import type { Approvals } from "./approvals.js";
import { type Decision, decide } from "./decide.js";
import type { Senses } from "./inspect.js";
import { mask } from "./mask.js";
import type { Inspection, Occasion } from "./occasion.js";
import type { Account, Recorder } from "./recorder.js";
import type { Ruleset } from "./ruleset.js";
import { createScrub, type Scrub, scrubFor } from "./scrub.js";
import { describeDecisions, summarise, targetsOf } from "./summary.js";
import { type Allowed, type Cause, noteFor, type Refused, refusalText } from "./verdict.js";

/** An allowed message keeps its inspection, which its reply is judged in the light of. */
export interface Passed<Message> extends Allowed<Message> {
  readonly occasion: Occasion;
  readonly inspection: Inspection<Message>;
}

export interface PipelineParts {
  readonly recorder: Recorder;
  readonly approvals: Approvals;
  /** Why nothing may pass just now, if that is so. */
  halt(): Cause | undefined;
  /** Whether a finding outside any call is worth a record. */
  isNews(occasion: Occasion, account: Account): boolean;
}

const ERROR_CHARS = 500;

/** Every message takes this one path: inspect, decide, ask, record, and then pass, mask or refuse. */
export class Pipeline {
  #senses: Senses;
  readonly #parts: PipelineParts;

  constructor(rules: Ruleset, parts: PipelineParts) {
    this.#senses = { rules, taint: new TaintTracker(rules.taint), placeholders: new Placeholders() };
    this.#parts = parts;
  }

  get senses(): Senses {
    return this.#senses;
  }

  adopt(rules: Ruleset): void {
    this.#senses.taint.configure(rules.taint);
    this.#senses = { ...this.#senses, rules };
  }

  async judge<Message>(
    occasion: Occasion,
    inspect: (senses: Senses) => Inspection<Message>,
  ): Promise<Passed<Message> | Refused> {
    const { rules, taint, placeholders } = this.#senses;
    const { approvals, halt, isNews } = this.#parts;
    try {
      const inspection = inspect(this.#senses);
      const scrub = scrubFor(inspection, taint);

      let decisions = inspection.findings.map((finding) => decide(finding, occasion, inspection.visit.call, rules));
      if (decisions.some(({ action }) => action === "ask") && !halt()) {
        decisions = await approvals.settle(
          decisions,
          occasion,
          inspection,
          scrub,
          rules.config.limits.ask_timeout_seconds * 1000,
        );
      }

      const account = accountOf(occasion, inspection, decisions, scrub);
      const halted = occasion.phase === "notice" ? undefined : halt();
      if (halted) return await this.#refuse(occasion, halted, account);
      const causes = account.detections.filter(({ action }) => action === "block");
      const message = causes.length > 0 ? undefined : mask(inspection, decisions, occasion, placeholders);

      const unrecorded =
        occasion.phase !== "notice" || isNews(occasion, account) ? await this.#record(occasion, account) : undefined;
      if (unrecorded) return unrecorded;
      if (message === undefined) return { allowed: false, text: refusalText(causes, occasion.callId), decisions };
      const note = rules.config.mode === "enforce" ? noteFor(decisions) : undefined;
      return { allowed: true, message, note, decisions, occasion, inspection };
    } catch (error) {
      const why = `The message could not be checked: ${this.scrub((error as Error).message, ERROR_CHARS)}`;
      return this.#refuse(occasion, { type: "inspection_failed", rule: "fail_closed", why });
    }
  }

  /** Makes free text, such as a line of a server's stderr, fit to be shown or logged. */
  scrub(text: string, limit: number): string {
    const { rules, taint } = this.#senses;
    return createScrub((part) => rules.scanner.scan(part), taint)(text, limit);
  }

  async #refuse(occasion: Occasion, cause: Cause, account: Account = NOTHING_READ): Promise<Refused> {
    const { type, rule, why } = cause;
    await this.#record(occasion, { ...account, detections: [{ type, rule, action: "block", matched: rule, why }] });
    return { allowed: false, text: refusalText([cause], occasion.callId), decisions: [] };
  }

  /** A message that leaves no record does not pass. */
  #record(occasion: Occasion, account: Account): Promise<Refused | undefined> {
    return this.#parts.recorder.message(occasion, account).then(
      () => undefined,
      (error: Error) => {
        const cause = { type: "audit_log_unwritable", rule: "fail_closed", why: error.message };
        return { allowed: false, text: refusalText([cause], occasion.callId), decisions: [] };
      },
    );
  }
}

const NOTHING_READ: Account = { summary: "", targets: {}, detections: [], isCut: false };

function accountOf(
  occasion: Occasion,
  inspection: Inspection<unknown>,
  decisions: readonly Decision[],
  scrub: Scrub,
): Account {
  return {
    summary: summarise(inspection.shown, scrub),
    targets: occasion.phase === "call" ? targetsOf(inspection.visit.call, scrub) : {},
    detections: decisions.length === 0 ? [] : describeDecisions(decisions, occasion, inspection, scrub),
    isCut: inspection.reading.isCut,
  };
}
