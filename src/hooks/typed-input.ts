import type { ShellCommand } from "../classify/shell/types.js";
import type { Evaluation } from "../guard/evaluation.js";
import type { Cause } from "../guard/verdict.js";
import { readServedTools } from "../state/served-tools.js";
import type { HookClient } from "./client.js";

// Where a model can type into a running command unseen, it could write a placeholder over its key. A proxy would put
// the key back. Without one, a session either masks or has such a command open, and never both.

const READS_PROGRAM = /^(?:(?:ba|z|da|k|fi)?sh|pwsh|powershell|cmd|i?python[\d.]*|node|deno|irb|perl|php)$/;
const OPTION = /^(?:-[ailqsu]+|--(?:login|interactive|no\w+)|-No\w+|-)?$/;
const EDITOR = /^(?:n?vim?|nano|pico|emacs|ed|ex|tee)$/;
const HAS_INPUT = /(?<!\|)\|(?!\|)|</;

export const TYPED_INPUT: Cause = {
  type: "stale_placeholder",
  rule: "fail_closed",
  why:
    "This command waits for typed input, which this client does not show to the guard, so a placeholder could " +
    "overwrite its key. Give the command all of its input at once.",
};

/** Whether the call starts a shell, an interpreter or an editor that waits for what is typed. */
export function waitsForTyping(evaluation: Evaluation): boolean {
  if ("fault" in evaluation) return false;
  const scripts = evaluation.inspection.context.call.commands.map(({ script }) => script);
  return scripts.some(({ source, commands }) => !HAS_INPUT.test(source) && commands.some(readsTerminal));
}

export function isTypingUnchecked({ hasUnseenInput }: HookClient): boolean {
  return hasUnseenInput === true && readServedTools().length === 0;
}

function readsTerminal({ program, args, redirects }: ShellCommand): boolean {
  const hasNoOperand = args.every((word) => OPTION.test(word));
  if (program === "cat") return hasNoOperand && redirects.some(({ writes }) => writes);
  return EDITOR.test(program) ? !args.includes("--version") : READS_PROGRAM.test(program) && hasNoOperand;
}
