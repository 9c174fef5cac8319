import type { ShellCommand } from "../../classify/shell/types.js";
import type { CommandUse } from "../../classify/types.js";
import { commandSubject } from "../commands/subject.js";
import type { Finding, Subject } from "../finding.js";
import { compileExpressions } from "../match/expression.js";
import { entryFinder } from "./entry.js";
import type { DenyReason } from "./paths.js";
import { selfCommandRule } from "./self-commands.js";

/** How many matched commands are cut out of the line before it is tested again. Each cut reads the whole line. */
const MAX_REMOVED = 16;
const DENIED: DenyReason = { id: "command_deny_list", why: "The command is on the deny list." };

/** Denies the commands that control the guard. */
export function detectSelfCommands({ argument, script }: CommandUse): Finding[] {
  return script.commands.flatMap((command) => {
    const rule = selfCommandRule(command);
    return rule ? commandFinding(rule, argument, commandSubject(command)) : [];
  });
}

/** Tries a config's expressions on each parsed command and the whole line. */
export function compileCommandPolicy(deny: readonly string[]): (use: CommandUse) => Finding[] {
  if (deny.length === 0) return () => [];
  const matches = compileExpressions(deny);
  const entryFor = entryFinder("policy.commands.deny", deny, compileExpressions);

  return ({ argument, script }) => {
    const findingFor = (texts: string[], subject: Subject): Finding =>
      commandFinding({ ...DENIED, setting: entryFor(...texts) }, argument, subject);
    const denied = script.commands.filter((command) => spellingsOf(command).some(matches));
    const findings = denied.map((command) => findingFor(spellingsOf(command), commandSubject(command)));
    const line = script.source.trim();
    // The line counts only for a match beyond those commands, or no exception for a command could ever apply.
    const rest = without(denied, line);
    return matches(line) && matches(rest) ? [...findings, findingFor([rest], { kind: "text", text: line })] : findings;
  };
}

function commandFinding({ id, why, setting }: DenyReason, argument: string, subject: Subject): Finding {
  return { detection: "command_denied", rule: id, why, setting, argument, subject };
}

function spellingsOf({ text, program, args }: ShellCommand): string[] {
  return [text, [program, ...args].join(" ")];
}

function without(commands: readonly ShellCommand[], line: string): string {
  return commands.slice(0, MAX_REMOVED).reduce((rest, { text }) => rest.replace(text, ""), line);
}
