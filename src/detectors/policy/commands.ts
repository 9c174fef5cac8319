import type { ShellCommand } from "../../classify/shell/types.js";
import type { CommandUse } from "../../classify/types.js";
import { commandSubject } from "../commands/subject.js";
import type { Finding, Subject } from "../finding.js";
import { compileExpressions } from "../match/expression.js";
import type { Reason } from "./paths.js";
import { selfCommandRule } from "./self.js";

const DENIED: Reason = { id: "command_deny_list", why: "The command is on the deny list." };

/** Tries the user's expressions on each parsed command and on the whole line, and keeps the guard's controls shut. */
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
    // Expressions that a single command already meets must not also count for the line, or no exception could fit.
    const line = script.source.trim();
    if (matches?.(line) && (denied.length === 0 || matches(without(denied, line))))
      report(DENIED, { kind: "text", text: line });
    return findings;
  };
}

function without(commands: readonly ShellCommand[], line: string): string {
  return commands.slice(0, 16).reduce((rest, { text }) => rest.replace(text, ""), line);
}
