import type { ToolCall } from "../../classify/arguments/tool.js";
import { readsAsCommand, readsAsSentence } from "../../classify/shell/prose.js";
import type { ClassifiedCall, CommandUse } from "../../classify/types.js";
import { commandSubject } from "../commands/subject.js";
import type { Finding, Subject } from "../finding.js";
import type { Rule } from "../rule.js";
import { judgeCommand } from "./commands.js";

/** One finding for each distinct command that destroys something beyond recovery. */
export function detectDestructiveActions(call: ClassifiedCall, _toolCall?: ToolCall): Finding[] {
  return call.commands.flatMap(checkScript);
}

function checkScript({ argument, script, guessed }: CommandUse): Finding[] {
  if (guessed && !readsAsCommand(script.source)) return [];
  return script.commands.flatMap((command) => {
    const kind = judgeCommand(command, script.source);
    return kind && !(guessed && readsAsSentence(command.args)) ? loss(kind, argument, commandSubject(command)) : [];
  });
}

function loss({ id, why }: Pick<Rule, "id" | "why">, argument?: string, subject?: Subject): Finding {
  return { detection: "destructive_action", rule: id, why, argument, subject };
}
