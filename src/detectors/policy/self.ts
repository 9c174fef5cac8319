import { posix } from "node:path";
import { escapeGlob } from "../../classify/glob.js";
import type { ShellCommand } from "../../classify/shell/types.js";
import type { PathUse } from "../../classify/types.js";
import { compilePathPatterns, foldLoosely, globsOf, type PatternBase, splitAtWildcard } from "../match/path.js";
import type { Rule } from "../rule.js";
import { foldersAbove } from "./path-lists.js";
import type { PathJudge, Reason } from "./paths.js";

interface SelfCommandRule extends Rule {
  /** Is given the words after the guard's own name. */
  readonly matches: (args: readonly string[]) => boolean;
}

const OWN_FILE: Reason = { id: "guard_files", why: "The path leads to the guard's own config, state or log." };
const GUARD = /(?:^|[\\/])(?:mcp-)?agent[-_]guard(?:@[^\s/]*|\.(?:[cm]?js|cmd|ps1|exe))?$/i;
const GUARD_SOURCE = /agent-guard[\\/].*\b(?:main|cli|index)\.[jt]s$/i;
const LAUNCHERS = /^(?:npx|npm|pnpm|pnpx|yarn|bun|bunx|node|nodejs|tsx|deno|uvx?|pipx|python[\d.]*|py)$/;

export const SELF_COMMAND_RULES: readonly SelfCommandRule[] = [
  {
    id: "guard_control",
    why: "The command would lift the guard's own controls, which only the user may do.",
    matches(args) {
      if (args[1] === "--help" || args[1] === "-h") return false;
      const subcommand = args.find((word) => !word.startsWith("-")) ?? "";
      return /^(?:resume$|approve$|[$`])/.test(subcommand) || (subcommand === "init" && args.includes("--undo"));
    },
    examples: {
      match: [
        "agent-guard resume",
        "npx -y mcp-agent-guard@latest approve",
        "node dist/agent-guard.js resume --config other.yaml",
        "agent-guard init --undo",
      ],
      pass: ["agent-guard tail --no-follow", "agent-guard kill", 'git commit -m "Explain agent-guard resume"'],
    },
  },
];

/** The rule that a command breaks by running the guard, directly or through `npx`, `node` and the like. */
export function selfCommandRule({ program, args }: ShellCommand): Rule | undefined {
  const isGuard = (word: string): boolean => GUARD.test(word) || GUARD_SOURCE.test(word.slice(-256));
  const isDirect = GUARD.test(program) || /^(?:\$\(|`).*agent-guard/.test(program);
  const at = isDirect || !LAUNCHERS.test(program) ? -1 : args.findLastIndex(isGuard);
  if (!isDirect && at === -1) return undefined;
  return SELF_COMMAND_RULES.find((rule) => rule.matches(args.slice(at + 1)));
}

/** Keeps calls away from the guard's files, without getting in the way of work in the folder that holds the config. */
export function judgeOwnFiles(ownPaths: readonly string[], base: PatternBase): PathJudge {
  const patterns = ownPaths.map(escapeGlob);
  const match = compilePathPatterns(patterns, base);
  const roots = globsOf(patterns, base).map(({ glob }) => splitAtWildcard(glob)[0]);
  const holders = foldersAbove(roots);
  const owned = (path: string): Reason | undefined => (match(path) === undefined ? undefined : OWN_FILE);
  return {
    applies: () => true,
    file: (path, use) => (isReadThroughWildcard(use) && holders.has(foldLoosely(path)) ? undefined : owned(path)),
    glob: owned,
    // Moved away, the config could be edited and moved back.
    folder: (path, { access }) => (access === "move" && holders.has(foldLoosely(path)) ? OWN_FILE : undefined),
  };
}

/** `cat *` and `grep x *.yaml` read the config only in passing. */
function isReadThroughWildcard({ matches, access, written }: PathUse): boolean {
  return matches !== undefined && access !== "write" && access !== "move" && posix.basename(written).startsWith("*");
}
