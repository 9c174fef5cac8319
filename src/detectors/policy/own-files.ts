import { posix } from "node:path";
import { escapeGlob } from "../../classify/glob.js";
import type { PathUse } from "../../classify/types.js";
import { compilePathPatterns, foldLoosely, globsOf, type PatternBase, splitAtWildcard } from "../match/path.js";
import { foldersAbove } from "./path-lists.js";
import type { DenyReason, PathJudge } from "./paths.js";

const OWN_FILE: DenyReason = { id: "guard_files", why: "The path leads to the guard's own config, state or log." };

/** Keeps calls away from the guard's files, without getting in the way of work in the folder that holds the config. */
export function judgeOwnFiles(ownPaths: readonly string[], base: PatternBase): PathJudge {
  const patterns = ownPaths.map(escapeGlob);
  const match = compilePathPatterns(patterns, base);
  const roots = globsOf(patterns, base).map(({ glob }) => splitAtWildcard(glob)[0]);
  const holders = foldersAbove(roots);
  const owned = (path: string): DenyReason | undefined => (match(path) === undefined ? undefined : OWN_FILE);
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
