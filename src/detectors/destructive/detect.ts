import { inputOf } from "../../classify/arguments/input.js";
import type { ToolCall } from "../../classify/arguments/tool.js";
import { readsAsCommand, readsAsSentence } from "../../classify/shell/prose.js";
import type { ShellCommand } from "../../classify/shell/types.js";
import type { SqlStatement } from "../../classify/sql/types.js";
import type { ClassifiedCall, CommandUse } from "../../classify/types.js";
import { type EvidenceById, wipesOfOwnData } from "../commands/losses.js";
import { statementsOf } from "../commands/sql-rules.js";
import { commandSubject } from "../commands/subject.js";
import type { Finding, Subject } from "../finding.js";
import type { Reason } from "../rule.js";
import { judgeCommand } from "./commands.js";
import { ScriptText } from "./script-text.js";
import { DROPPED_COLUMN } from "./sql.js";
import { judgeTool } from "./tools.js";

/** One finding for each distinct command or statement that destroys something beyond recovery, or one for the tool. */
export function detectDestructiveActions(
  call: ClassifiedCall,
  toolCall?: ToolCall,
  evidence: EvidenceById = new Map(),
): Finding[] {
  const input = call.commands.length > 0 ? new ScriptText(inputOf(call.arguments).join("\n")) : undefined;
  const lifted = wipesOfOwnData(call, evidence);
  const findings = [
    ...call.commands.flatMap((use) => checkScript(use, input, lifted)),
    ...call.sql.flatMap((use) => checkStatements(statementsOf(use), use.argument)),
  ];
  if (findings.length > 0) return [...new Map(findings.map((finding) => [finding.subject?.text, finding])).values()];
  const reason = toolCall && judgeTool(toolCall);
  return reason ? [loss(reason, undefined, reason.subject)] : [];
}

function checkScript(
  { argument, script, guessed }: CommandUse,
  input: ScriptText | undefined,
  lifted: ReadonlySet<ShellCommand>,
): Finding[] {
  if (guessed && !readsAsCommand(script.source)) return [];
  const text = new ScriptText(script.source, input);
  const findings = script.commands.flatMap((command) => {
    const kind = !lifted.has(command) && judgeCommand(command, text);
    return kind && !(guessed && readsAsSentence(command.args)) ? loss(kind, argument, commandSubject(command)) : [];
  });
  return findings.concat(
    checkStatements(
      script.statements.filter(({ client }) => !lifted.has(client)),
      argument,
    ),
  );
}

function checkStatements(statements: readonly SqlStatement[], argument: string): Finding[] {
  return statements
    .flatMap(({ changes }) => changes.filter(({ action }) => action === "drop column"))
    .map(({ text }) => loss(DROPPED_COLUMN, argument, { kind: "sql", text }));
}

function loss({ id, why }: Reason, argument?: string, subject?: Subject): Finding {
  return { detection: "destructive_action", rule: id, why, argument, subject };
}
