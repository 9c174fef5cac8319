import type { RecordedDetection } from "../audit/record.js";
import type { Action } from "../config/actions.js";
import type { FindingContext } from "./exceptions.js";
import type { GuardFinding } from "./inspection.js";
import type { Message } from "./message.js";
import type { Ruleset } from "./ruleset.js";

export interface Decision {
  readonly finding: GuardFinding;
  readonly action: Action;
  /** In audit-only mode: what enforcing would have done instead. */
  readonly enforced?: Action;
  readonly answer?: RecordedDetection["answer"];
  /** Set if `agent-guard allow` lifts it: the id of the stopped call that the user was shown. */
  readonly allowance?: string;
  /** Set if an exception gave it its action. */
  readonly isExcepted?: true;
  /** Set if the action is `ask` though the user never said so. */
  readonly isDefaultAsk?: boolean;
}

const AUDIT_ONLY = { block: "warn", ask: "warn", warn: "warn", redact: "allow", allow: "allow" } as const;

/** The one place where a finding gets its action: from an exception or the config, then as the mode permits. */
export function decide(finding: GuardFinding, context: FindingContext, rules: Ruleset): Decision {
  const usual = usualAction(finding, rules);
  const excepted = rules.exceptions.find(({ covers }) => covers(finding, context, usual))?.action;
  const decision = asPermitted(finding, excepted ?? usual, excepted !== undefined, context.message, rules);
  if (excepted) return { ...decision, isExcepted: true };
  const isDefaultAsk =
    decision.action === "ask" &&
    finding.detection !== "tool_denied" &&
    !(`actions.${finding.detection}` in rules.config.lines);
  return isDefaultAsk ? { ...decision, isDefaultAsk } : decision;
}

function asPermitted(
  finding: GuardFinding,
  wanted: Action,
  isExcepted: boolean,
  message: Message,
  rules: Ruleset,
): Decision {
  const { detection, placeholder } = finding;
  const isEnforcing = rules.config.mode === "enforce";

  // A placeholder that passes as it is may overwrite a key on disk, so no mode lets one through.
  if (placeholder === "unrestorable") return { finding, action: "block" };
  if (placeholder === "restorable") {
    if (isExcepted && (wanted === "allow" || wanted === "warn")) return { finding, action: wanted };
    return { finding, action: wanted === "ask" && isEnforcing ? "ask" : "block" };
  }

  // Only the agent's own call waits for an answer. A server must not be able to put questions in the guard's name.
  const canAsk = message.kind === "call" || message.kind === "result";
  const isImpossible = (wanted === "redact" && !finding.span) || (wanted === "ask" && !canAsk);
  const action = withinReach(isImpossible ? "block" : wanted, message);
  if (isEnforcing || detection === "stale_placeholder" || AUDIT_ONLY[action] === action) return { finding, action };
  return { finding, action: AUDIT_ONLY[action], enforced: action };
}

/** The record says what really happens: such a call cannot be masked, and such a result cannot even be withheld. */
function withinReach(action: Action, message: Message): Action {
  if (!("isUnalterable" in message && message.isUnalterable) || action === "allow") return action;
  if (message.kind !== "call") return "warn";
  return action === "redact" ? "block" : action;
}

function usualAction({ detection, action = "block" }: GuardFinding, { config }: Ruleset): Action {
  return detection === "tool_denied" || detection === "unclassified_argument" ? action : config.actions[detection];
}
