import type { RecordedDetection } from "../audit/record.js";
import { type Action, isLooser } from "../config/actions.js";
import type { Config } from "../config/schema.js";
import type { FindingContext } from "./exceptions.js";
import type { GuardFinding } from "./inspection.js";
import type { Layer, Ruling } from "./layers/layer.js";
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
  /** A sentence that names the file and the line behind the action. Unset for a default. */
  readonly basis?: string;
  /** Set if a layer other than the user's gave it its action. No exception of the user's lifts it. */
  readonly floor?: "organisation" | "project";
}

const AWAITS_APPROVAL = "That waits for the user to run `agent-guard approve` in the project.";
const STILL_BINDS = "That file applied earlier in this session, and binds it to its end.";
const AUDIT_ONLY = { block: "warn", ask: "warn", warn: "warn", redact: "allow", allow: "allow" } as const;

/** What the guard reports when a limit has cut its sight short. */
const LIMIT_BY_RULE: Readonly<Record<string, keyof Config["limits"]>> = {
  size_limit: "max_scan_bytes",
  evidence_evicted: "max_taint_entries",
};

/**
 * The one place where a finding gets its actions. The user's config gives it one. Every other layer that names it adds
 * one more, and a message gets the strictest of all, so no such layer can loosen. Only an approval replaces a default.
 */
export function decide(finding: GuardFinding, context: FindingContext, rules: Ruleset): Decision[] {
  const { user, floors } = rules;
  const decisionFor = (ruling: Ruling, isEnforcing: boolean): Decision =>
    attributed(asPermitted(finding, ruling, isEnforcing, context.message), ruling);
  const inOwnMode = (ruling: Ruling): Decision => decisionFor(ruling, enforces(ruling.layer));

  // What an entry of one file's policy has raised is for that file alone to rule on.
  const owner = finding.raisedBy && floors.find(({ config }) => config.file === finding.raisedBy);
  if (owner) return [inOwnMode(owner.rulingOn(finding, context) ?? owner.defaultFor(finding))];
  const others = finding.setting ? [] : floors.flatMap((floor) => rulingOfFloor(floor, finding, context, user) ?? []);

  const stated = user.rulingOn(finding, context);
  const usual = user.defaultFor(finding);
  const lifting = others.find(
    ({ layer, action }) =>
      !stated && layer.config.layer === "project" && !layer.isLeft && isLooser(action, usual.action),
  );
  const isLifted = lifting?.layer.isApproved;
  const own = decisionFor(stated ?? (isLifted ? lifting : usual), isEnforcedForUser(rules, stated !== undefined));
  if (others.length === 0) return [own];

  const waits = lifting && !isLifted && `${lifting.layer.placeOf(lifting.setting)} would lift it. ${AWAITS_APPROVAL}`;
  return distinct([...others.map(inOwnMode), waits ? { ...own, basis: waits } : own]);
}

/** A user who lowers a limit must not blind the organisation's rules with it. */
function rulingOfFloor(floor: Layer, finding: GuardFinding, context: FindingContext, user: Layer): Ruling | undefined {
  const limit = floor.config.layer === "organisation" ? LIMIT_BY_RULE[finding.rule] : undefined;
  const isBlinded = limit && !finding.span && user.config.limits[limit] < floor.config.limits[limit];
  return isBlinded ? { layer: floor, action: "block" } : floor.rulingOn(finding, context);
}

function enforces({ config }: Layer): boolean {
  return config.mode === "enforce";
}

/** Any layer can insist on enforcing. An approved project can ask for audit-only where the user has said nothing. */
export function isEnforcedForUser({ user, floors }: Ruleset, isUsersOwnRule = false): boolean {
  if (floors.some((floor) => floor.states("mode") && enforces(floor))) return true;
  if (isUsersOwnRule || user.states("mode")) return enforces(user);
  return !floors.some((floor) => floor.isApproved && !enforces(floor));
}

/** One decision for each action, from the highest layer that wants it. `allow` adds nothing to another. */
function distinct(decisions: readonly Decision[]): Decision[] {
  const effective = decisions.filter(({ action, enforced }) => action !== "allow" || enforced);
  const isFirst = (decision: Decision): boolean =>
    decision === effective.find(({ action }) => action === decision.action);
  return effective.length === 0 ? decisions.slice(-1) : effective.filter(isFirst);
}

function attributed(decision: Decision, { layer, setting, isExcepted }: Ruling): Decision {
  const { finding, action } = decision;
  const name = layer.config.layer;
  if (name === "user" && setting === undefined)
    return action === "ask" ? { ...decision, isDefaultAsk: true } : decision;
  const basis = `Decided by ${layer.placeOf(setting)}.${layer.isLeft ? ` ${STILL_BINDS}` : ""}`;
  const decided = { ...decision, basis, ...(isExcepted && { isExcepted }) };
  if (name === "user") return decided;
  const isBinding = name === "organisation" && action === "block";
  return { ...decided, floor: name, finding: isBinding ? { ...finding, isBinding } : finding };
}

function asPermitted(
  finding: GuardFinding,
  { action: wanted, isExcepted }: Ruling,
  isEnforcing: boolean,
  message: Message,
): Decision {
  const { detection, placeholder } = finding;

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

export function isBlocked(decisions: readonly Decision[]): boolean {
  return decisions.some(({ action }) => action === "block");
}
