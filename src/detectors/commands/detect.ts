import { locate, MAX_FOLDER_LENGTH } from "../../classify/shell/folder.js";
import { readsAsCommand, readsAsSentence } from "../../classify/shell/prose.js";
import type { ShellCommand } from "../../classify/shell/types.js";
import { looksLikeSql } from "../../classify/sql/parse.js";
import type { SqlStatement } from "../../classify/sql/types.js";
import type { ClassifiedCall, CommandUse, SqlUse } from "../../classify/types.js";
import type { Finding, Subject } from "../finding.js";
import type { Rule } from "../rule.js";
import { diskRedirects } from "./disks.js";
import { SINGLE_COMMAND_RULES, TOO_COMPLEX } from "./rules.js";
import { SQL_RULES } from "./sql-rules.js";
import { commandSubject } from "./subject.js";

const WORKING_FOLDER_KEY = /^(?:cwd|(?:work(?:ing)?[_-]?)?dir(?:ectory)?)$/i;

/** One finding for each distinct command or statement that destroys something. */
export function detectDangerousCommands(call: ClassifiedCall): Finding[] {
  const start = call.commands.length > 0 ? workingFolder(call) : undefined;
  const findings = [...call.commands.flatMap((use) => checkScript(use, start)), ...call.sql.flatMap(checkSql)];
  if (findings.length < 2) return findings;
  const keyOf = ({ argument, rule, subject }: Finding): string => `${argument} ${rule} ${subject?.text}`;
  return [...new Map(findings.map((finding) => [keyOf(finding), finding])).values()];
}

function workingFolder(call: ClassifiedCall): string | undefined {
  return call.arguments
    .find(({ kind, key }) => kind === "path" && WORKING_FOLDER_KEY.test(key))
    ?.value.slice(0, MAX_FOLDER_LENGTH);
}

function checkScript({ argument, script, guessed }: CommandUse, start: string | undefined): Finding[] {
  if (guessed && !readsAsCommand(script.source)) return [];
  const findings = checkStatements(script.statements, argument);
  for (const command of script.commands) {
    const placed = start === undefined ? command : { ...command, folder: locate(command.folder ?? ".", start) };
    const rule = SINGLE_COMMAND_RULES.find(({ matches }) => matches(placed));
    if (!rule || (guessed && isMention(command))) continue;
    findings.push(danger(rule, argument, commandSubject(command, diskRedirects(command))));
  }
  if (script.exceedsLimits) return [...findings, danger(TOO_COMPLEX, argument)];
  if (guessed || script.understood) return findings;
  const why = "The command could not be parsed as bash, so it got only a textual check.";
  return [...findings, { detection: "scan_incomplete", rule: "unparsed_command", why, argument }];
}

/** "rm -rf" with nothing to remove is a search term, and "rm -rf is dangerous" a sentence. */
function isMention({ program, args, via }: ShellCommand): boolean {
  return readsAsSentence(args) || (program === "rm" && via.length === 0 && args.every((arg) => arg.startsWith("-")));
}

function checkSql({ argument, statements, guessed }: SqlUse): Finding[] {
  return checkStatements(guessed ? statements.filter(({ text }) => looksLikeSql(`${text};`)) : statements, argument);
}

function checkStatements(statements: readonly SqlStatement[], argument: string): Finding[] {
  return statements
    .flatMap(({ changes }) => changes)
    .flatMap(({ action, text, everyRow }) => {
      const rule = everyRow ? SQL_RULES.find((each) => each.action === action) : undefined;
      return rule ? danger(rule, argument, { kind: "sql", text }) : [];
    });
}

function danger({ id, why }: Rule, argument: string, subject?: Subject): Finding {
  return { detection: "dangerous_command", rule: id, why, argument, subject };
}
