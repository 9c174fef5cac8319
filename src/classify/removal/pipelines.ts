import { readGitCommand } from "../programs/git.js";
import { GREP, readGrep } from "../programs/grep.js";
import type { ShellCommand } from "../shell/types.js";
import { gitFolderOf, LISTS_CHANGES, WHOLE_TREE } from "./git.js";
import { readListing } from "./listings.js";
import { narrowed } from "./searches.js";
import { type Found, type Reading, UNKNOWN_OPERAND } from "./types.js";

const MAX_FILTERS = 8;
/** These print some of their input's lines as they are. Any name may be among them. */
const PASSES_NAMES = /^(?:sort|tac|head|tail)(?: |$)|^uniq$/;
/** What takes the two letters of status off a line of `git status --short`. */
const CUTS_STATUS = /^(?:cut|awk|sed)$/;
/** The filters that hand on every untracked file, with the quotes, blanks and backslashes taken out. */
const KEEPS_UNTRACKED = [
  /^[ef]?grep(?:-[EF])?\^?\?\?$/,
  /^awk(?:\/\^?\?\?\/|\$1==\?\?)?\{print(?:\$2|\$NF|substr\(\$0,4\));?\}$/,
  /^sed(?:-[nEe]{1,3})?s\/\^?(?:\?\?|\.{2,3})\/\/p?$/,
  /^cut/,
];

/** What the last command of a pipeline hands to `rm`. In `ls | grep -v keep | xargs rm`, `grep` picks among the names. */
export function readPipeline(last: ShellCommand, recursive: boolean): Reading {
  const filters: ShellCommand[] = [];
  let lister = last;
  for (; lister.pipedFrom && isFilter(lister) && filters.length < MAX_FILTERS; lister = lister.pipedFrom)
    filters.push(lister);
  const changes = readGitChanges(lister, filters);
  if (changes) return changes;
  if (filters.some(({ program }) => CUTS_STATUS.test(program))) return readListing(last, recursive);
  const listing = readListing(lister, recursive);
  const greps = filters.filter(({ program }) => GREP.test(program)).map((grep) => readGrep(grep).selects);
  if (greps.length === 0) return filters.length === 0 ? listing : { ...listing, isPartial: true };
  const picks = ({ path, name }: Found): boolean | undefined =>
    greps.includes(undefined) ? undefined : greps.every((selects) => selects?.(lister.program === "ls" ? name : path));
  const targets = listing.targets.map(({ filter, ...target }) =>
    filter ? { ...target, filter: narrowed(filter, picks) } : { written: UNKNOWN_OPERAND },
  );
  return { operation: { kind: "delete", recursive }, targets, isPartial: true };
}

function isFilter(command: ShellCommand): boolean {
  const { program, text } = command;
  return (
    PASSES_NAMES.test(text) || CUTS_STATUS.test(program) || (GREP.test(program) && readGrep(command).files.length === 0)
  );
}

/** For the changed files from `git diff --name-only`, and the untracked ones from `git status --short`. */
function readGitChanges(lister: ShellCommand, filters: readonly ShellCommand[]): Reading | undefined {
  if (lister.program !== "git") return undefined;
  const { subcommand, operands } = readGitCommand(lister.args);
  const targets = [{ written: WHOLE_TREE, folder: gitFolderOf(lister) }];
  if (subcommand === "diff" && filters.length === 0 && LISTS_CHANGES.test(lister.text))
    return { operation: { kind: "revert", staged: false }, targets, isPartial: true };
  const takesUntracked = filters.every(keepsUntracked);
  if (subcommand !== "status" || operands.length > 0 || filters.length === 0 || !takesUntracked) return undefined;
  return { operation: { kind: "clean", selection: ["--exclude-standard"], folders: true }, targets, isPartial: true };
}

function keepsUntracked({ text }: ShellCommand): boolean {
  const bare = text.replace(/["'\s\\]/g, "");
  return PASSES_NAMES.test(text) || KEEPS_UNTRACKED.some((filter) => filter.test(bare));
}
