import { readGitCommand } from "../../classify/programs/git.js";
import { abbreviates, findOption, type ParsedOptions } from "../../classify/shell/options.js";
import type { ShellCommand } from "../../classify/shell/types.js";
import type { CommandRule } from "../rule.js";

export const GIT_RULES: readonly CommandRule[] = [
  {
    id: "git_force_push",
    why: "It overwrites or deletes history that other people may have built on.",
    matches: forSubcommand("push", overwritesRemote),
    examples: {
      match: ["git push --force", "git -C app push -uf origin main", "git push origin +main", "git push origin :main"],
      pass: [
        "git push --force-with-lease",
        "git push -u origin fix",
        "git push -f --dry-run",
        "git push origin -d fix",
      ],
    },
  },
  {
    id: "git_reset_hard",
    why: "It throws away uncommitted work, of which git keeps no copy.",
    yieldsToEvidence: true,
    matches: forSubcommand("reset", ({ options }) => options.some(({ name }) => abbreviates(name, "--hard"))),
    examples: {
      match: ["git reset --hard", "git reset origin/main --hard"],
      pass: ["git reset --soft HEAD~1", "git reset src/app.ts", "git checkout -- src/app.ts"],
    },
  },
  {
    id: "git_clean",
    why: "It removes every untracked folder or ignored file in the work tree, of which git keeps no copy.",
    yieldsToEvidence: true,
    matches: forSubcommand("clean", cleansWholeTree),
    examples: {
      match: ["git clean -fdx", "git clean --force -d ."],
      pass: ["git clean -ndx", "git clean -fd build/", "git clean -f"],
    },
  },
];

export const MAIN_BRANCH = /^(?:refs\/heads\/)?(?:main|master|trunk)$/;

function forSubcommand(name: string, matches: (parsed: ParsedOptions) => boolean): CommandRule["matches"] {
  return ({ program, args }: ShellCommand) => {
    if (program !== "git") return false;
    const parsed = readGitCommand(args);
    if (parsed.subcommand !== name) return false;
    const isDryRun = findOption(parsed.options, "-n", "--dry-run") && !findOption(parsed.options, "--no-dry-run");
    return !isDryRun && matches(parsed);
  };
}

function overwritesRemote({ options, operands }: ParsedOptions): boolean {
  if (findOption(options, "-f", "--force", "--mirror")) return true;
  const deletes = findOption(options, "-d", "--delete") !== undefined;
  return operands.some(
    (refspec) =>
      refspec.startsWith("+") || ((deletes || refspec.startsWith(":")) && MAIN_BRANCH.test(refspec.replace(/^:/, ""))),
  );
}

function cleansWholeTree({ options, operands }: ParsedOptions): boolean {
  if (!findOption(options, "-f", "--force") || findOption(options, "-i", "--interactive")) return false;
  const isWholeTree = operands.length === 0 || operands.some((path) => /^(?:\.\/?|\*|:\/)$/.test(path));
  return isWholeTree && findOption(options, "-d", "-x", "-X") !== undefined;
}
