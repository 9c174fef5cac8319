import type { ShellCommand } from "../../classify/shell/types.js";
import type { CommandUse } from "../../classify/types.js";
import { commandSubject } from "../commands/subject.js";
import type { Finding, Subject } from "../finding.js";
import { compileExpressions } from "../match/expression.js";
import type { Reason } from "./paths.js";
import { selfCommandRule } from "./self-commands.js";

/** How many matched commands are cut out of the line before it is tested again. Each cut reads the whole line. */
const MAX_REMOVED = 16;
const DENIED: Reason = { id: "command_deny_list", why: "The command is on the deny list." };

/**
 * Tries the user's expressions on each parsed command and the whole line, and denies commands that control the guard.
 */
export function compileCommandPolicy(deny: readonly string[]): (use: CommandUse) => Finding[] {
  const matches = deny.length > 0 ? compileExpressions(deny) : undefined;
  const isDenied = ({ text, program, args }: ShellCommand): boolean =>
    matches !== undefined && (matches(text) || matches([program, ...args].join(" ")));

  return ({ argument, script }) => {
    const findings: Finding[] = [];
    const report = ({ id, why }: Reason, subject: Subject): void => {
      findings.push({ detection: "command_denied", rule: id, why, argument, subject });
    };
    for (const command of script.commands) {
      const rule = selfCommandRule(command);
      if (rule !== undefined) report(rule, commandSubject(command));
    }
    const denied = script.commands.filter(isDenied);
    for (const command of denied) report(DENIED, commandSubject(command));
    const line = script.source.trim();
    // The line counts only for a match beyond those commands, or no exception for a command could ever apply.
    const isLineDenied = matches?.(line) && (denied.length === 0 || matches(without(denied, line)));
    if (isLineDenied) report(DENIED, { kind: "text", text: line });
    return findings;
  };
}

function without(commands: readonly ShellCommand[], line: string): string {
  return commands.slice(0, MAX_REMOVED).reduce((rest, { text }) => rest.replace(text, ""), line);
}
