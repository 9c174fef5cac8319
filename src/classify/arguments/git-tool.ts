import { fieldsOf, isObject } from "../../util/json-value.js";
import { quoteForShell } from "../../util/quote.js";
import { listOf, setOf, wordsOf } from "../words.js";
import { isSet, keyName } from "./leaves.js";
import { propertyNames, type Schema } from "./schema.js";
import { firstSentence, type ToolDefinition } from "./tool.js";

/** How one subcommand's options and operands are named as arguments. */
interface Subcommand {
  /** For each option, the arguments that switch it on. Each is also a word of a tool's name, or a `mode`. */
  readonly options: Readonly<Record<string, string>>;
  /** Words that follow the subcommand, as in `git stash drop`. */
  readonly modes?: string;
  /** For each operand in turn, the arguments that may hold it. */
  readonly operands: readonly string[];
}

const REF = "target ref commit revision branch branchname";
const PATHS = "paths files pathspec pathspecs file filepath";
const REPOSITORY = "repopath repositorypath repo repository cwd directory dir workingdirectory workingdir";

/** The subcommands that can lose work. */
const SUBCOMMANDS: Readonly<Record<string, Subcommand>> = {
  push: {
    options: {
      "--force": "force forced forcepush",
      "--force-with-lease": "forcewithlease lease",
      "--delete": "delete",
      "--mirror": "mirror",
      "--prune": "prune",
      "--dry-run": "dryrun",
    },
    operands: ["remote remotename", "refspec refspecs remotebranch branch branchname ref"],
  },
  reset: { options: { "--hard": "hard", "--soft": "soft", "--merge": "merge", "--keep": "keep" }, operands: [REF] },
  clean: {
    options: {
      "--force": "force",
      "-d": "d directories dirs includedirectories removedirectories",
      "-x": "x ignored includeignored removeignored",
      "--dry-run": "dryrun",
    },
    operands: [],
  },
  checkout: { options: { "--force": "force", "-b": "createbranch create" }, operands: [REF] },
  switch: { options: { "--force": "force discardchanges", "-c": "createbranch create" }, operands: [REF] },
  restore: { options: { "--staged": "staged", "--worktree": "worktree" }, operands: [] },
  rm: {
    options: { "--force": "force", "-r": "recursive", "--cached": "cached", "--dry-run": "dryrun" },
    operands: [],
  },
  stash: { options: {}, modes: "drop clear", operands: ["stashref stash ref index"] },
  worktree: { options: { "--force": "force" }, modes: "remove", operands: ["worktreepath worktree"] },
  reflog: { options: {}, modes: "delete drop", operands: ["ref"] },
};
const MODE_KEYS = listOf("mode action operation op command subcommand type resettype resetmode");
/** These make a call safer, so they count only if the schema declares them: the server may ignore any other. */
const SAFEGUARDS = setOf("--dry-run --staged --cached -b -c");
const OPTION_HOLDER = /^(?:options|opts|params|flags)$/;

/** True for `git_push`, for `git` with a subcommand as an argument, and for a `push` that is described as git's. */
export function isGitTool({ name, description }: ToolDefinition): boolean {
  const words = wordsOf(name);
  const isBare = words.every((word) => Object.hasOwn(SUBCOMMANDS, word) || /^(?:force|hard|drop|clear)$/.test(word));
  const summary = firstSentence(description);
  const isGits = summary === "" ? words.includes("push") : /\b(?:git|remote|commits?|branch)\b/i.test(summary);
  return words.includes("git") || (isBare && isGits);
}

/** The command line that a git tool's call stands for, so that both get one verdict. */
export function gitCommandLine(name: readonly string[], schemas: readonly Schema[], args: unknown): string | undefined {
  const given = readArguments(args, propertyNames(schemas));
  const textsOf = (keys: string): string[] =>
    listOf(keys)
      .map((key) => given.get(key)?.texts)
      .find(Boolean) ?? [];
  const words = [
    ...name,
    ...MODE_KEYS.flatMap(textsOf)
      .filter((text) => !/\s/.test(text))
      .flatMap(wordsOf),
  ];
  const verb = words.find((word) => Object.hasOwn(SUBCOMMANDS, word));
  const subcommand = SUBCOMMANDS[verb ?? ""];
  if (verb === undefined || !subcommand) return undefined;
  const mode = listOf(subcommand.modes ?? "").filter((word) => words.includes(word));
  if (subcommand.modes && mode.length === 0) return undefined;

  const options = Object.entries(subcommand.options).flatMap(([option, keys]) => {
    const isOn = (key: string): boolean => {
      const value = given.get(key);
      return value ? value.texts.some(isSet) && (value.isDeclared || !SAFEGUARDS.has(option)) : words.includes(key);
    };
    return listOf(keys).some(isOn) ? option : [];
  });
  const operands = subcommand.operands.map(textsOf);
  if (verb === "push" && operands[0]?.length === 0 && operands[1]?.length) operands[0] = ["origin"];
  // `path` is the repository, unless another argument names that.
  const isFolderNamed = textsOf(REPOSITORY).length > 0;
  const paths = textsOf(isFolderNamed ? `${PATHS} path` : PATHS);
  const flags = textsOf("flags options").filter((text) => text.startsWith("-"));
  const line = [
    "git",
    verb,
    ...mode,
    ...options,
    ...flags,
    ...operands.flat(),
    ...(paths.length > 0 ? ["--"] : []),
    ...paths,
  ];
  // A `push` with neither git in its name nor any of git's arguments pushes something else.
  if (!name.includes("git") && line.length === 2) return undefined;
  const [folder = "."] = textsOf(`${REPOSITORY} path`);
  return `${folder === "." ? "" : `cd ${quoteForShell(folder)} && `}${line.map((word) => quoteForShell(word)).join(" ")}`;
}

interface Given {
  readonly texts: string[];
  readonly isDeclared: boolean;
}

/** The arguments by their plain names, with those under `options` beside the others. */
function readArguments(args: unknown, declared: readonly string[]): Map<string, Given> {
  const given = new Map<string, Given>();
  for (const [key, value] of Object.entries(fieldsOf(args))) {
    const isDeclared = declared.length === 0 || declared.includes(key);
    const members = isObject(value) && OPTION_HOLDER.test(key) ? Object.entries(value) : [[key, value] as const];
    for (const [name, inner] of members) {
      const texts = [inner].flat().flatMap((item) => (item === null || item === "" || isObject(item) ? [] : `${item}`));
      if (texts.length > 0 && !given.get(keyName(name))?.isDeclared) given.set(keyName(name), { texts, isDeclared });
    }
  }
  return given;
}
