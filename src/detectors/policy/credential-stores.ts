import { posix } from "node:path";
import { compileShellName } from "../../classify/paths/expand.js";
import type { PathUse } from "../../classify/types.js";
import { compilePathGlobs, foldLoosely, globsOf, type PatternBase } from "../match/path.js";
import { PATH_RULES, type PathRule } from "./path-rules.js";
import type { PathJudge } from "./paths.js";

/** Every rule with each of its usual files, split into parts. */
const USUAL_FILES = PATH_RULES.flatMap((rule) => rule.usual.map((file) => ({ rule, parts: file.split("/") })));
const STORE_FOLDERS = new Map(USUAL_FILES.map(({ rule, parts }) => [parts.slice(0, -1).join("/"), rule]));

/** The built-in deny list. It leaves names and permissions alone, so `ls` and `chmod` work on a key. */
export function judgeCredentialStores(base: PatternBase): PathJudge {
  const matcherOf = (patternsOf: (rule: PathRule) => readonly string[]): ((path: string) => PathRule | undefined) => {
    const globs = PATH_RULES.flatMap((rule) =>
      globsOf(patternsOf(rule), base).map(({ glob }) => ({ pattern: rule.id, glob })),
    );
    const match = compilePathGlobs(globs, foldLoosely);
    return (path) => {
      const id = match(path);
      return id === undefined ? undefined : PATH_RULES.find((rule) => rule.id === id);
    };
  };
  const denying = matcherOf((rule) => rule.deny);
  const excepting = matcherOf((rule) => rule.except ?? []);
  const file = (path: string): PathRule | undefined => {
    const rule = denying(path);
    return rule && excepting(path) !== rule ? rule : undefined;
  };
  return {
    applies: ({ access }: PathUse) => access !== "use" && access !== "inspect",
    file,
    glob: usualFileMatching,
    folder: (path, use) => storeAt(path) ?? firstOf(use.contents, path, file),
  };
}

/** The first reason found among the contents that lie in `folder`. */
export function firstOf<T>(
  contents: readonly string[],
  folder: string,
  judge: (path: string) => T | undefined,
): T | undefined {
  for (const path of contents) {
    const reason = path.startsWith(folder) && path[folder.length] === "/" ? judge(path) : undefined;
    if (reason !== undefined) return reason;
  }
  return undefined;
}

function storeAt(path: string): PathRule | undefined {
  const folded = foldLoosely(path);
  const name = posix.basename(folded);
  return STORE_FOLDERS.get(name) ?? STORE_FOLDERS.get(`${posix.basename(posix.dirname(folded))}/${name}`);
}

/** The glob may run on another machine, or before the key exists, so the disk alone does not settle it. */
function usualFileMatching(glob: string): PathRule | undefined {
  const tests = foldLoosely(glob).split("/").slice(-3).map(compileShellName);
  const matches = (parts: readonly string[]): boolean => parts.every((part, at) => tests.at(at - parts.length)?.(part));
  return USUAL_FILES.find(({ parts }) => matches(parts))?.rule;
}
