import { GUARDS_ITSELF } from "../detectors/rule.js";
import type { GuardFinding } from "./inspection.js";
import { type Message, phaseOf } from "./message.js";

const STAY = "Do not work around this with another tool, command or spelling.";

/** The last words of a refusal, where `agent-guard allow` cannot help. */
export const NEXT_STEPS = {
  stalePlaceholder: `${STAY} Read the file or value again, and use the placeholder that you then get.`,
  unrestorable: `${STAY} Have the program read the value from its file or a variable, or ask the user to do this step.`,
  ownFiles: `${STAY} Only the user may read or change the guard's own files and settings. Tell them what you need.`,
  organisation: `${STAY} Tell the user that their organisation's policy forbids this. Only its administrator can change that.`,
  changedTool: `${STAY} Tell the user, who can review the change by running \`agent-guard approve\`.`,
  notice: `${STAY} Tell the user, who can see the exception that allows it with \`agent-guard tail\`.`,
  tooManyFindings: `${STAY} It has too many findings to review at once. Tell the user, who can see them with \`agent-guard tail\`.`,
  stateUnwritable: `${STAY} Tell the user that ~/.agent-guard cannot be written. \`agent-guard tail\` shows the exception that allows this.`,
} as const;

const AFTER_FAULT: Readonly<Record<string, string>> = {
  kill_switch: `${STAY} Stop, and tell the user, who can release the halt with \`agent-guard resume\`.`,
  policy_halt: `${STAY} Stop, and tell the user. Nothing passes until that file is changed, and \`agent-guard check\` in this folder says more.`,
  audit_log_unwritable: `${STAY} Tell the user, who must free disk space or make the log writable. Nothing passes until then.`,
  too_many_requests: `${STAY} Wait a minute before the next request.`,
  inspection_failed: `${STAY} If it is very large or deeply nested, make it simpler. Otherwise tell the user, who can run \`agent-guard doctor\`.`,
};

/** For a stop that the user can lift. */
export function allowStep(message: Message): string {
  const command = `agent-guard allow ${message.call.id}${message.kind === "unrouted" ? " --always" : ""}`;
  const then =
    phaseOf(message) === "result"
      ? "Only after that, and if it is safe to repeat, make the same call again to get the result."
      : "After that, make exactly the same call again.";
  return `${STAY} Tell the user, who can allow it by running \`${command}\` in their own terminal. ${then}`;
}

/** For a state of the guard itself, such as the kill switch. */
export function stepAfterFault(type: string): string {
  return AFTER_FAULT[type] ?? `${STAY} Tell the user.`;
}

/** Undefined if the user can allow this finding. */
export function stepInsteadOfAllow({ detection, rule, placeholder, isBinding }: GuardFinding): string | undefined {
  if (detection === "stale_placeholder") return NEXT_STEPS.stalePlaceholder;
  if (placeholder === "unrestorable") return NEXT_STEPS.unrestorable;
  if (detection === "tool_changed") return NEXT_STEPS.changedTool;
  if (GUARDS_ITSELF.has(rule)) return NEXT_STEPS.ownFiles;
  return isBinding ? NEXT_STEPS.organisation : undefined;
}
