import { parseShell } from "../classify/shell/parse.js";
import { pathsInScript } from "../classify/shell/paths.js";
import type { ClassifiedCall, PathUse } from "../classify/types.js";

const test = (not: string): string =>
  String.raw`(?:\btest|\[\[?) ${not}-[efs] ["']?([^\s"';]{1,256})["']?(?: \]\]?)? {0,8}`;
const THEN = String.raw`[;\n]\s{0,40}then\b`;
const BRANCH = String.raw`(?:(?!\b(?:if|elif|else|fi|cd)\b)[\s\S]){0,2000}`;

/** The ways to run something only if a file is missing. Each gives the file, and what is run. */
const IF_ABSENT = [
  String.raw`(?<!! |&& )${test("")}\|\|([^;&|\n]+)`,
  String.raw`(?<!! |\|\| )${test("! ")}&&([^;&|\n]+)`,
  String.raw`\bif ${test("! ")}${THEN}(${BRANCH})`,
  String.raw`\bif ${test("")}${THEN}${BRANCH}else\b(${BRANCH})`,
  // After `a &&`, the test is skipped if `a` fails, which a `cd` is not expected to.
  String.raw`(?<=\bcd \S{1,256} && )${test("")}\|\|([^;&|\n]+)`,
];

/** True if a command replaces a file only where it is missing, as `[ -f .env ] || cp .env.example .env` does. */
export function isReplacedOnlyIfAbsent({ argument, written }: PathUse, { commands }: ClassifiedCall): boolean {
  const source = commands.find((command) => command.argument === argument)?.script.source ?? "";
  const rest = IF_ABSENT.reduce(
    (text, form) =>
      text.replace(new RegExp(form, "g"), (all, file: string, run: string) =>
        file === written ? `${all.slice(0, -run.length || undefined)} true\n` : all,
      ),
    source,
  );
  if (rest === source) return false;
  return !pathsInScript(parseShell(rest)).some((path) => path.written === written && path.effect === "replace");
}
