import { compileWildcard } from "../glob.js";
import { readGitCommand } from "../programs/git.js";
import { GREP, readGrep } from "../programs/grep.js";
import { findOption, parseOptions } from "../shell/options.js";
import { parseShell } from "../shell/parse.js";
import type { ShellCommand } from "../shell/types.js";
import type { Operation } from "./types.js";

/** Which of the local branches a command prints, and what stands before each name. */
interface Listing {
  readonly includes: (branch: string) => boolean;
  readonly indent: string;
}

/** Every deletion that a pipeline feeds reads it again. */
const MAX_STAGES = 8;
const SUBSTITUTION = /^(?:\$\(|`)(\s{0,20}git (?:branch|for-each-ref)\b.{0,500})[)`]$/s;
/** These leave out no branch that could be an only copy, and add nothing to a line. */
const PLAIN_OPTIONS = /^(?:-l|--(?:list|no-color|no-merged|sort|format))$/;
const NAME_ALONE = /^%\(refname:(?:short|l?strip=2)\)$/;
/** Ways to drop the indent and the star that `git branch` prints. */
const TRIMS = /^(?:tr -d [ *]{1,3}|cut -c ?3-|awk \{ ?print \$1 ?\}|sed (?:-[Ee] )?s\/[ *^\\[\]+]{1,20}\/\/g?|xargs)$/;

/** What `git branch -D` is given: by name, or through `xargs`, `$(…)` or `while read`. */
export function readBranchDeletion(command: ShellCommand, operands: readonly string[]): Operation {
  const readsLines = operands.some((operand) => /^\$\{?\w/.test(operand));
  const substituted = operands.flatMap((operand) => SUBSTITUTION.exec(operand)?.[1] ?? []);
  const listers = [
    command.operandsFrom ?? (readsLines ? command.pipedFrom : undefined),
    ...substituted.map((source) => parseShell(source).commands.at(-1)),
  ];
  const listings = listers.flatMap((lister) => listingOf(lister) ?? []);
  const isListed = (branch: string): boolean => listings.some(({ includes }) => includes(branch));
  return { kind: "branch", named: new Set(operands), isListed };
}

/** Undefined if the command lists something else, or picks by more than the name. */
function listingOf(command: ShellCommand | undefined, stages = MAX_STAGES): Listing | undefined {
  if (!command || stages === 0) return undefined;
  const { program, args, pipedFrom } = command;
  if (program === "git") return listedByGit(args);
  const input = listingOf(pipedFrom, stages - 1);
  if (!input || (/^(?:sort|uniq)$/.test(program) && args.length === 0)) return input;
  if (TRIMS.test([program, ...args].join(" "))) return { ...input, indent: "" };
  const selects = GREP.test(program) ? readGrep(command).selects : undefined;
  return selects && { ...input, includes: (branch) => input.includes(branch) && selects(input.indent + branch) };
}

function listedByGit(args: readonly string[]): Listing | undefined {
  const { subcommand } = readGitCommand(args);
  const rest = args.slice(args.indexOf(subcommand) + 1);
  const { options, operands } = parseOptions(rest, ["--format", "--sort", "--no-merged"]);
  const format = findOption(options, "--format")?.value;
  if (!options.every(({ name }) => PLAIN_OPTIONS.test(name))) return undefined;
  if (format === undefined ? subcommand !== "branch" : !NAME_ALONE.test(format)) return undefined;
  // `for-each-ref` matches whole refs, and takes a pattern for a folder too.
  const isByRef = subcommand === "for-each-ref";
  const patterns = operands
    .flatMap((each) => (isByRef ? [each, each.replace(/\/?$/, "/*")] : each))
    .map(compileWildcard);
  const includes = (branch: string): boolean =>
    patterns.length === 0 || patterns.some((matches) => matches(isByRef ? `refs/heads/${branch}` : branch));
  return isByRef || subcommand === "branch" ? { includes, indent: format === undefined ? "  " : "" } : undefined;
}
