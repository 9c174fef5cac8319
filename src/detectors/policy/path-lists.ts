import { posix } from "node:path";
import type { PathUse, ResolvedPath } from "../../classify/types.js";
import type { Finding } from "../finding.js";
import {
  compilePathPatterns,
  foldLoosely,
  foldStrictly,
  globsOf,
  type PatternBase,
  splitAtWildcard,
} from "../match/path.js";
import { type DenyReason, firstInside, type PathJudge, pathFinding } from "./paths.js";

const DENIED: DenyReason = { id: "path_deny_list", why: "The path is on the deny list.", setting: "policy.paths.deny" };
const NOT_ALLOWED: DenyReason = {
  id: "path_allow_list",
  why: "The path is outside the allowed folders.",
  setting: "policy.paths.allow",
};

/** A config's `policy.paths.deny`. */
export function judgeDenyList(patterns: readonly string[], base: PatternBase): PathJudge {
  const match = compilePathPatterns(patterns, base);
  const holders = foldersAbove(globsOf(patterns, base).map(({ glob }) => splitAtWildcard(glob)[0]));
  const reasons = new Map(patterns.map((pattern, at) => [pattern, { ...DENIED, setting: `${DENIED.setting}.${at}` }]));
  const file = (path: string): DenyReason | undefined => reasons.get(match(path) ?? "");
  return {
    applies: ({ access }) => patterns.length > 0 && access !== "use",
    file,
    glob: file,
    folder(path, use) {
      // Searches pass: otherwise one denied file would block every search of the project.
      if (use.access === "search") return undefined;
      return holders.has(foldLoosely(path)) ? DENIED : firstInside(path, use, file);
    },
  };
}

/** A config's `policy.paths.allow`. It binds path arguments, and judges where they really lead. */
export function compileAllowList(patterns: readonly string[], base: PatternBase): (use: PathUse) => Finding[] {
  const match = compilePathPatterns(patterns, base, foldStrictly);
  return (use) => {
    if (use.inShell || use.access === "use") return [];
    const outside = new Set(meantBy(use).map(({ real }) => real));
    return [...outside].filter((path) => match(path) === undefined).map((path) => pathFinding(NOT_ALLOWED, use, path));
  };
}

/** The given paths and every folder that they lie in, folded. */
export function foldersAbove(paths: readonly string[]): Set<string> {
  const folders = new Set<string>();
  for (const path of paths.filter(Boolean)) {
    for (let folder = foldLoosely(path); !folders.has(folder); folder = posix.dirname(folder)) folders.add(folder);
  }
  return folders;
}

/** A relative path means the file under the likeliest base; if there is none, it may mean one under another base. */
function meantBy({ places, matches = [], access }: PathUse): ResolvedPath[] {
  const likely = places.filter((place) => place.likely);
  if (likely.some((place) => place.exists)) return likely;
  const elsewhere = places.filter((place) => place.exists);
  return access === "read" && elsewhere.length > 0 ? elsewhere : [...likely, ...elsewhere, ...matches];
}
