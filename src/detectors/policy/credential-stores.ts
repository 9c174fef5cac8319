import { posix } from "node:path";
import { hasWildcard } from "../../classify/glob.js";
import { compileShellName } from "../../classify/paths/expand.js";
import { compiledAtFirstUse } from "../../util/lazy.js";
import { compilePathGlobs, foldLoosely, globsOf, type PatternBase } from "../match/path.js";
import { PATH_RULES, type PathRule } from "./path-rules.js";
import { firstInside, type PathJudge } from "./paths.js";

type RuleMatcher = (path: string) => PathRule | undefined;

/** The built-in deny list. It leaves names and permissions alone, so `ls` and `chmod` work on a key. */
export function judgeCredentialStores(base: PatternBase): PathJudge {
  const denying = compileRules(({ deny }) => deny, base);
  const excepting = compiledAtFirstUse(() => compileRules(({ except = [] }) => except, base));
  const storeAt = compiledAtFirstUse(() => compileRules(({ stores }) => stores.folders, base));
  const file: RuleMatcher = (path) => {
    const rule = denying(path);
    return rule && excepting(path) !== rule ? rule : undefined;
  };
  return {
    applies: ({ access }) => access !== "use" && access !== "inspect",
    file,
    glob(path) {
      const name = posix.basename(path);
      if (!hasWildcard(name)) return file(path);
      const rule = storeAt(posix.dirname(path));
      return rule?.stores.names.some(compileShellName(foldLoosely(name))) ? rule : undefined;
    },
    folder: (path, use) => storeAt(path) ?? firstInside(path, use, file),
  };
}

function compileRules(patternsOf: (rule: PathRule) => readonly string[], base: PatternBase): RuleMatcher {
  const globs = PATH_RULES.flatMap((rule) =>
    globsOf(patternsOf(rule), base).map(({ glob }) => ({ source: rule, glob })),
  );
  return compilePathGlobs(globs, foldLoosely);
}
