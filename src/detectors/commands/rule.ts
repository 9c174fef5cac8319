import type { ShellCommand } from "../../classify/shell/types.js";
import type { Rule } from "../rule.js";

export interface CommandRule extends Rule {
  readonly matches: (command: ShellCommand) => boolean;
  /** The rule does not fire where the disk shows that nothing would be lost. */
  readonly yieldsToEvidence?: true;
}
