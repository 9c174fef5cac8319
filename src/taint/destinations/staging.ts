import { within } from "../../classify/paths/resolve.js";
import { normalise } from "../../classify/paths/spelling.js";
import { readGitCommand } from "../../classify/programs/git.js";
import { gitFolderOf, WHOLE_TREE } from "../../classify/removal/git.js";
import { findOption } from "../../classify/shell/options.js";
import type { ShellCommand, ShellScript } from "../../classify/shell/types.js";
import { wordsOf } from "../../classify/words.js";
import type { Staging } from "../../evidence/staged.js";
import { isObject } from "../../util/json-value.js";
import { type CallContext, toolWords } from "../call-context.js";
import { ignoresAfter, UNCHANGED } from "./ignores.js";
import type { Outlet } from "./outlet.js";

const REPOSITORY = /^(?:repo(?:sitory)?(?: path)?|cwd|dir|directory|working dir(?:ectory)?)$/;
const FILES = /^(?:files?|paths|pathspecs?|file paths?|files to (?:stage|add))$/;
const VERB = /^(?:action|operation|op|command|subcommand)$/;
const UNRESOLVED = /[$`]|^\{\}$/;

/** What a call adds to git's index or commits, as a shell line or as a git tool. */
export function stagingsOf(context: CallContext): Staging[] {
  const lines = context.call.commands.filter(({ argument, guessed }) => argument !== "" && !guessed);
  const inShell = lines.flatMap(({ argument, script }) => stagingsInScript(argument, script, context));
  return inShell.length > 0 ? inShell : stagingsOfTool(context);
}

/** The folder that a git command runs in. */
export function repositoryFolderOf(command: ShellCommand, context: CallContext): string {
  return folderAt(gitFolderOf(command) ?? ".", context);
}

export function commitBy(command: ShellCommand, context: CallContext): Outlet {
  return { kind: "commit", path: repositoryFolderOf(command, context) };
}

function stagingsInScript(argument: string, script: ShellScript, context: CallContext): Staging[] {
  const stagings: Staging[] = [];
  let ignores = UNCHANGED;
  const unstaged: string[] = [];
  for (const command of script.commands) {
    const { program, args, operandsFrom, machine } = command;
    ignores = ignoresAfter(command, script, ignores);
    if (program !== "git") continue;
    const { subcommand, options, operands } = readGitCommand(args);
    const has = (...names: string[]): boolean => findOption(options, ...names) !== undefined;
    if (subcommand === "rm" || (subcommand === "restore" && has("--staged"))) unstaged.push(...operands);
    if (subcommand === "reset" && !has("--soft")) {
      const paths = operands.filter((word) => !/^HEAD\b/.test(word));
      unstaged.push(...(paths.length > 0 ? paths : [WHOLE_TREE]));
    }
    const commits = subcommand === "commit";
    const adds = subcommand === "add" || subcommand === "stage" || (subcommand === "update-index" && has("--add"));
    if (!(commits || adds) || has("--dry-run") || (adds && has("-n"))) continue;

    const isUnlisted = operandsFrom !== undefined || operands.some((word) => UNRESOLVED.test(word));
    const takesAll = commits ? has("-a", "--all") : operands.length === 0;
    stagings.push({
      argument,
      folder: repositoryFolderOf(command, context),
      isLocal: !machine,
      pathspecs: takesAll || isUnlisted ? [WHOLE_TREE] : operands,
      takes:
        commits || has("-u", "--update")
          ? "tracked"
          : has("-f", "--force", "--add") && !isUnlisted
            ? "all"
            : "unignored",
      commits,
      ...ignores,
      unstaged: [...unstaged],
    });
  }
  return stagings;
}

function stagingsOfTool(context: CallContext): Staging[] {
  if (!/git(?!hub|lab|ea)/i.test(context.tool) || !isObject(context.args)) return [];
  const members = Object.entries(context.args).map(([key, value]) => ({ key, words: wordsOf(key).join(" "), value }));
  const textsOf = (names: RegExp): string[] =>
    members.flatMap(({ words, value }) =>
      names.test(words) ? [value].flat().filter((one) => typeof one === "string") : [],
    );
  const isOn = (names: RegExp): boolean => members.some(({ words, value }) => names.test(words) && value === true);
  const verbs = [toolWords(context), ...textsOf(VERB)].join(" ");
  const commits = /\bcommit\b/.test(verbs);
  if (!(commits || /\b(?:add|stage)\b/.test(verbs))) return [];
  if (/\b(?:get|show|list|log|diff|remote|worktree|submodule|tag|notes?)\b/.test(verbs)) return [];

  // `path` is the repository, unless another argument names that.
  const [named] = textsOf(REPOSITORY);
  const isPathFile = named !== undefined || (!commits && textsOf(FILES).length === 0);
  const files = [...textsOf(FILES), ...(isPathFile ? textsOf(/^path$/) : [])];
  const takesAll = isOn(/\ball\b/) || (!commits && files.length === 0);
  const staging: Staging = {
    argument: members.find(({ words }) => FILES.test(words))?.key ?? "",
    folder: folderAt(named ?? (isPathFile ? undefined : textsOf(/^path$/)[0]) ?? ".", context),
    isLocal: true,
    pathspecs: takesAll ? [WHOLE_TREE] : files,
    takes: isOn(/^force$/) ? "all" : "unignored",
    commits,
    ...UNCHANGED,
    unstaged: [],
  };
  return [staging];
}

export function folderAt(written: string, { call: { site }, bases = [] }: CallContext): string {
  const start = { home: site?.home ?? "~", bases: site?.bases.length ? site.bases : bases };
  return normalise(within(written, start).bases[0] ?? written);
}
