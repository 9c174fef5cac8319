import { compileWildcard } from "../glob.js";
import { readGitCommand } from "../programs/git.js";
import { GREP, readGrep } from "../programs/grep.js";
import { findOption, parseOptions } from "../shell/options.js";
import { parseShell } from "../shell/parse.js";
import type { ShellCommand } from "../shell/types.js";
import { loopTestOf } from "./loop-tests.js";
import { LONE_VARIABLE, putsInName, type Reading } from "./types.js";

/** Which of the local branches a command prints, and what stands before each name. */
interface Listing {
  readonly includes: (branch: string) => boolean;
  readonly indent: string;
}

/** Every deletion that a pipeline feeds reads it again. */
const MAX_STAGES = 8;
const SUBSTITUTION = /^(?:\$\(|`)(\s{0,20}git (?:branch|for-each-ref)\b.{0,500})[)`]$/s;
/** These leave out no branch that could be an only copy, and add nothing to a line. */
const PLAIN_OPTIONS = /^(?:-[al]|--(?:all|list|no-color|no-merged|sort|format))$/;
const NAME_ALONE = /^%\(refname:(?:short|l?strip=2)\)$/;
/** Steps that keep every name. `git branch` puts a star before the current one, and two spaces before the others. */
const KEEPS_INDENT = /^(?:sort|uniq|tr -d \*|sed (?:-[Ee] )?s\/\^?\\?\* ?\/\/g?)$/;
const DROPS_INDENT =
  /^(?:tr -d [ *]{1,3}|cut -c ?3-|awk \{ ?print \$1 ?\}|sed (?:-[Ee] )?s\/[ *^\\[\]+]{1,20}\/\/g?|xargs)$/;

/** Adds to a `git branch -D` what it is given through `xargs`, `$(…)` or a loop. */
export function withListedBranches(reading: Reading, command: ShellCommand, source: string): Reading {
  const { operation } = reading;
  if (operation.kind !== "branch") return reading;
  const passes = loopTestOf(source);
  if (!passes) return reading;
  const { folder } = readGitCommand(command.args);
  const listings = listersOf(command, [...operation.named]).flatMap((lister) => listingOf(lister, folder) ?? []);
  const isListed = (branch: string): boolean => passes(branch) && listings.some(({ includes }) => includes(branch));
  return { ...reading, operation: { ...operation, isListed } };
}

function listersOf({ operandsFrom, pipedFrom }: ShellCommand, operands: readonly string[]): ShellCommand[] {
  if (operandsFrom) return operands.some(putsInName) ? [] : [operandsFrom];
  return operands.flatMap((operand) => {
    const [, substituted] = SUBSTITUTION.exec(operand) ?? [];
    if (substituted) return parseShell(substituted).commands.slice(-1);
    return pipedFrom && LONE_VARIABLE.test(operand) ? pipedFrom : [];
  });
}

/** Undefined if the command lists something else, or picks by more than the name. `folder` is from `git -C`. */
function listingOf(command: ShellCommand, folder: string | undefined, stages = MAX_STAGES): Listing | undefined {
  const { program, args, pipedFrom } = command;
  if (program === "git") return readGitCommand(args).folder === folder ? listedByGit(args) : undefined;
  const input = pipedFrom && stages > 0 ? listingOf(pipedFrom, folder, stages - 1) : undefined;
  const line = [program, ...args].join(" ");
  if (!input || KEEPS_INDENT.test(line)) return input;
  if (DROPS_INDENT.test(line)) return { ...input, indent: "" };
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
