import type { ShellCommand } from "../classify/shell/types.js";

type AtLeastOne<T> = readonly [T, ...T[]];

/** What every built-in rule states. The tests run its examples, and the rule reference is generated from it. */
export interface Rule {
  /** In snake case, and unique across all detections. */
  readonly id: string;
  /** One sentence on what was seen and why it matters. */
  readonly why: string;
  /** `{alnum:36}` and the like stand for random characters, so that the source holds nothing shaped like a key. */
  readonly examples: { readonly match: AtLeastOne<string>; readonly pass: AtLeastOne<string> };
}

export interface CommandRule extends Rule {
  readonly matches: (command: ShellCommand) => boolean;
  /** The rule does not fire where the disk shows that nothing would be lost. */
  readonly yieldsToEvidence?: true;
}

/** The rules that keep an agent from the guard itself. The user is offered no way to lift them. */
export const GUARDS_ITSELF = new Set(["guard_files", "guard_setup", "guard_control", "guard_removal"]);

/** The part of a rule that a finding repeats. */
export type Reason = Pick<Rule, "id" | "why">;
