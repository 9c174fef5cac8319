import { createClassifier } from "../../../src/classify/call.js";
import { detectDangerousCommands } from "../../../src/detectors/commands/detect.js";

export function classify(tool: string, args: unknown) {
  return createClassifier({ name: tool })(args, { home: "/home/bob", bases: ["/srv/app"] });
}

/** Without the questions about removals, which test/evidence covers with a disk to look at. */
export const findingsOf = (tool: string, args: unknown) =>
  detectDangerousCommands(classify(tool, args)).filter(({ detection }) => detection !== "destructive_action");
export const shellFindings = (command: string) => findingsOf("run_command", { command });
export const shellRules = (command: string) => shellFindings(command).map(({ rule }) => rule);
export const sqlRules = (sql: string) => findingsOf("execute_sql", { sql }).map(({ rule }) => rule);

/** One case a line, as written. `⏎` is a line break inside a case, `´` a backtick and `§` a dollar sign. */
export function cases(block: TemplateStringsArray): string[] {
  const lines = block.raw.join("").trim().split("\n");
  return lines.map((line) => line.trim().replaceAll("⏎", "\n").replaceAll("´", "`").replaceAll("§", "$"));
}
