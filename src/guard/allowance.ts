import { findAllowance, hasAllowances, spendAllowance } from "../state/allowances.js";
import { saveStop } from "../state/stops.js";
import { type AuditFields, summarise } from "./audit-fields.js";
import type { Decision } from "./decide.js";
import type { Inspected } from "./evaluation.js";
import { phaseOf } from "./message.js";
import { allowStep, NEXT_STEPS, stepInsteadOfAllow } from "./next-step.js";
import type { Scrub } from "./scrub.js";

const SHOWN_CHARS = 4000;

/** Lifts the stops that the user has been shown by `agent-guard allow`, if this is the same message again. */
export function applyAllowance({ message, decisions, identity, rules }: Inspected): readonly Decision[] {
  if (!decisions.some(stops) || phaseOf(message) === "notice" || !hasAllowances()) return decisions;
  const allowance = findAllowance(identity.ofMessage(rules.config.file));
  if (!allowance) return decisions;
  const shown = new Set(allowance.findings);
  return decisions.map((decision) => {
    const { finding } = decision;
    const isLifted = stops(decision) && !stepInsteadOfAllow(finding) && shown.has(identity.ofFinding(finding));
    return isLifted ? { finding, action: "allow", allowance: allowance.callId } : decision;
  });
}

/** Uses the allowance up. Its stops stand again if the message is stopped anyway, or a parallel call was first. */
export function settleAllowance({ identity, rules }: Inspected, decisions: readonly Decision[]): readonly Decision[] {
  if (!decisions.some(({ allowance }) => allowance)) return decisions;
  if (!decisions.some(stops) && spendAllowance(identity.ofMessage(rules.config.file))) return decisions;
  return decisions.map((decision) => (decision.allowance ? { finding: decision.finding, action: "block" } : decision));
}

/** Keeps a stopped message for `agent-guard allow` if that can help, and gives its refusal's next step. */
export function offerAllowance(inspected: Inspected, fields: AuditFields, scrub: Scrub): string {
  const { message, decisions, identity, inspection, rules } = inspected;
  const findings = decisions.filter(stops).map(({ finding }) => finding);
  const instead = findings.map(stepInsteadOfAllow).find(Boolean);
  if (instead) return instead;
  if (phaseOf(message) === "notice") return NEXT_STEPS.notice;
  // Leave is never given for what was not shown.
  if (fields.omitsStops) return NEXT_STEPS.tooManyFindings;

  const folder = message.call.paths?.bases[0];
  const once = {
    message: identity.ofMessage(rules.config.file),
    findings: [...new Set(findings.map((finding) => identity.ofFinding(finding)))],
  };
  try {
    saveStop({
      v: 1,
      callId: message.call.id,
      time: Date.now(),
      isResult: phaseOf(message) === "result",
      tool: fields.tool,
      folder: folder && scrub(folder, SHOWN_CHARS),
      arguments: summarise(message.call.args ?? inspection.context.args, scrub, SHOWN_CHARS),
      config: rules.config.file,
      detections: fields.detections.filter(({ action }) => action === "block"),
      once: message.kind === "unrouted" ? undefined : once,
    });
  } catch {
    return NEXT_STEPS.stateUnwritable;
  }
  return allowStep(message);
}

function stops({ action }: Decision): boolean {
  return action === "block" || action === "ask";
}
