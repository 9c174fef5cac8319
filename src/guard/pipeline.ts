import { Placeholders } from "../taint/placeholders.js";
import { TaintTracker } from "../taint/tracker.js";
import type { Approvals } from "./approvals.js";
import { decide } from "./decide.js";
import { Echoes } from "./echoes.js";
import type { FloodGate } from "./flood-gate.js";
import type { Inspector, Senses } from "./inspect.js";
import { mask } from "./mask.js";
import type { Inspection, Occasion } from "./occasion.js";
import type { Account, Recorder } from "./recorder.js";
import type { Ruleset } from "./ruleset.js";
import { createScrub, scrubFor } from "./scrub.js";
import { accountOf, bareAccountOf } from "./summary.js";
import type { Switches } from "./switches.js";
import { type Allowed, type Cause, noteFor, type Refused, refusedFor } from "./verdict.js";

/** An allowed message keeps its inspection, which its reply is judged in the light of. */
export interface Passed<Message> extends Allowed<Message> {
  readonly occasion: Occasion;
  readonly inspection: Inspection<Message>;
}

export interface PipelineParts {
  readonly recorder: Recorder;
  readonly approvals: Approvals;
  readonly switches: Switches;
  readonly floodGate: FloodGate;
}

const ERROR_CHARS = 500;

/** Every message takes this one path: inspect, decide, ask, record, and then pass, mask or refuse. */
export class Pipeline {
  #senses: Senses;
  readonly #parts: PipelineParts;

  constructor(rules: Ruleset, parts: PipelineParts) {
    this.#senses = {
      rules,
      taint: new TaintTracker(rules.taint),
      placeholders: new Placeholders(),
      echoes: new Echoes(),
    };
    this.#parts = parts;
  }

  get senses(): Senses {
    return this.#senses;
  }

  adopt(rules: Ruleset): void {
    this.#senses.taint.configure(rules.taint);
    this.#senses = { ...this.#senses, rules };
  }

  async judge<Message>(occasion: Occasion, inspect: Inspector<Message>): Promise<Passed<Message> | Refused> {
    const { rules, taint, placeholders } = this.#senses;
    const { approvals, switches } = this.#parts;
    try {
      const inspection = inspect(occasion, this.#senses);
      const scrub = scrubFor(inspection, taint);

      let decisions = inspection.findings.map((finding) => decide(finding, occasion, inspection.visit.call, rules));
      if (decisions.some(({ action }) => action === "ask") && !switches.halt) {
        decisions = await approvals.settle(
          decisions,
          { occasion, inspection, scrub },
          rules.config.limits.ask_timeout_seconds,
        );
      }

      const account = accountOf(decisions, { occasion, inspection, scrub });
      if (switches.halt && occasion.phase !== "notice") return await this.#refuse(occasion, switches.halt, account);
      if (decisions.some(({ action }) => action === "block")) {
        const causes = account.detections.filter(({ action }) => action === "block");
        return (await this.#record(occasion, account)) ?? refusedFor(causes, occasion.callId, decisions);
      }

      const message = mask(inspection, decisions, occasion, placeholders);
      const note = rules.config.mode === "enforce" ? noteFor(decisions) : undefined;
      return (
        (await this.#record(occasion, account)) ?? { allowed: true, message, note, decisions, occasion, inspection }
      );
    } catch (error) {
      const why = `The message could not be checked: ${this.scrub((error as Error).message, ERROR_CHARS)}`;
      const account = bareAccountOf(occasion, (text, limit) => this.scrub(text, limit));
      return this.#refuse(occasion, { type: "inspection_failed", rule: "fail_closed", why }, account);
    }
  }

  /** Makes free text, such as a line of a server's stderr, fit to be shown or logged. */
  scrub(text: string, limit: number): string {
    const { rules, taint } = this.#senses;
    return createScrub((part) => rules.scanner.scan(part), taint)(text, limit);
  }

  async #refuse(occasion: Occasion, cause: Cause, account: Account): Promise<Refused> {
    const { type, rule, why } = cause;
    await this.#record(occasion, { ...account, detections: [{ type, rule, action: "block", matched: rule, why }] });
    return refusedFor([cause], occasion.callId);
  }

  /** Gives a refusal if the record cannot be written. */
  #record(occasion: Occasion, account: Account): Promise<Refused | undefined> | undefined {
    if (occasion.phase === "notice" && !this.#parts.floodGate.isNews(occasion, account)) return undefined;
    return this.#parts.recorder.message(occasion, account).then(
      () => undefined,
      ({ message: why }: Error) =>
        refusedFor([{ type: "audit_log_unwritable", rule: "fail_closed", why }], occasion.callId),
    );
  }
}
