import type { Evidence, Removal } from "../../classify/removal/types.js";
import { inFolder, MAX_FOLDER_LENGTH } from "../../classify/shell/folder.js";
import { readsAsCommand, readsAsSentence } from "../../classify/shell/prose.js";
import type { ShellCommand } from "../../classify/shell/types.js";
import type { SqlStatement } from "../../classify/sql/types.js";
import type { ClassifiedCall, CommandUse } from "../../classify/types.js";
import type { Finding, Subject } from "../finding.js";
import type { Rule } from "../rule.js";
import { diskRedirects } from "./disks.js";
import { describeLosses, detectLoss, type EvidenceById } from "./losses.js";
import { SINGLE_COMMAND_RULES, TOO_COMPLEX } from "./rules.js";
import { SQL_RULES, statementsOf } from "./sql-rules.js";
import { commandSubject } from "./subject.js";

/** A removal, and what the disk has shown of it. */
interface Examined {
  readonly removal: Removal;
  readonly shown: Evidence | undefined;
}

const WORKING_FOLDER_KEY = /^(?:cwd|(?:work(?:ing)?[_-]?)?dir(?:ectory)?)$/i;

/**
 * One finding for each distinct command or statement that destroys something. `evidence` lifts the block of a removal
 * that loses nothing, and stops one that would otherwise pass.
 */
export function detectDangerousCommands(call: ClassifiedCall, evidence: EvidenceById = new Map()): Finding[] {
  const start = call.commands.length > 0 ? workingFolder(call) : undefined;
  const removals = new Map(
    call.removals?.map((removal) => [removal.command, { removal, shown: evidence.get(removal.id) }]),
  );
  const findings = [
    ...call.commands.flatMap((use) => checkScript(use, start, removals)),
    ...call.sql.flatMap((use) => checkStatements(statementsOf(use), use.argument)),
    ...checkLoss(removals.get(undefined)),
  ];
  if (findings.length < 2) return findings;
  const keyOf = ({ argument, rule, subject }: Finding): string => `${argument} ${rule} ${subject?.text}`;
  return [...new Map(findings.map((finding) => [keyOf(finding), finding])).values()];
}

function workingFolder(call: ClassifiedCall): string | undefined {
  return call.arguments
    .find(({ kind, key }) => kind === "path" && WORKING_FOLDER_KEY.test(key))
    ?.value.slice(0, MAX_FOLDER_LENGTH);
}

function checkScript(
  { argument, script, guessed }: CommandUse,
  start: string | undefined,
  removals: ReadonlyMap<ShellCommand | undefined, Examined>,
): Finding[] {
  if (guessed && !readsAsCommand(script.source)) return [];
  const findings = checkStatements(
    script.statements.filter(({ client }) => !removals.get(client)?.shown?.isHarmless),
    argument,
  );
  for (const command of script.commands) {
    const placed = start === undefined ? command : { ...command, folder: inFolder(command.folder ?? ".", start) };
    const rule = SINGLE_COMMAND_RULES.find(({ matches }) => matches(placed));
    const examined = removals.get(command);
    if ((!rule && !examined) || (guessed && isMention(command))) continue;
    if (!rule) findings.push(...checkLoss(examined));
    else if (!rule.yieldsToEvidence || !(examined?.shown?.isHarmless || command.machine === "disposable")) {
      const subject = commandSubject(command, diskRedirects(command));
      findings.push({ ...danger(rule, argument, subject), loss: describeLosses(examined?.shown) });
    }
  }
  if (script.exceedsLimits) return [...findings, danger(TOO_COMPLEX, argument)];
  if (guessed || script.understood) return findings;
  const why = "The command could not be parsed as bash, so it got only a textual check.";
  return [...findings, { detection: "scan_incomplete", rule: "unparsed_command", why, argument }];
}

function checkLoss(examined: Examined | undefined): Finding[] {
  const finding = examined && detectLoss(examined.removal, examined.shown);
  return finding ? [finding] : [];
}

/** "rm -rf" with nothing to remove is a search term, and "rm -rf is dangerous" a sentence. */
function isMention({ program, args, via }: ShellCommand): boolean {
  return readsAsSentence(args) || (program === "rm" && via.length === 0 && args.every((arg) => arg.startsWith("-")));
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
