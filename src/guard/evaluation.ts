import type { Decision } from "./decide.js";
import type { CallIdentity } from "./identity.js";
import type { Inspection } from "./inspection.js";
import type { Message } from "./message.js";
import type { Question } from "./question.js";
import type { Ruleset } from "./ruleset.js";
import type { Cause } from "./verdict.js";

/** A message, what was found in it, and the action for each finding. */
export interface Inspected<Sent extends Message = Message> {
  readonly message: Sent;
  /** The version of the rules that it is judged by, from start to end. */
  readonly rules: Ruleset;
  readonly inspection: Inspection;
  readonly identity: CallIdentity;
  readonly decisions: readonly Decision[];
}

/** A message that is blocked without having been inspected. */
export interface Uninspected<Sent extends Message = Message> {
  readonly message: Sent;
  readonly action: "block";
  readonly fault: Cause;
}

/** What the guard would do with a message. Nothing has been recorded or remembered yet. */
export type Evaluation<Sent extends Message = Message> =
  | (Inspected<Sent> & { readonly action: "allow" | "block" })
  | (Inspected<Sent> & { readonly action: "ask"; readonly question: Question })
  | Uninspected<Sent>;
