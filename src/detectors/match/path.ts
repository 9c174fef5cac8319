import { compileGlob, escapeGlob, expandBraces, hasWildcard, literalsOf } from "../../classify/glob.js";
import { Disk } from "../../classify/paths/disk.js";
import { expandHome, isAbsolute, join, normalise, withSlashes } from "../../classify/paths/spelling.js";
import { rememberingLast } from "../../util/lazy.js";
import { indexByLiteral } from "./literal-index.js";

/** What `~` and relative patterns start from. */
export interface PatternBase {
  readonly home: string;
  readonly configFolder: string;
}

/** Brings a pattern and a path to one form before they are compared. */
type Fold = (text: string) => string;

/** Gives the source of the first glob that matches a normalised, absolute path. */
type PathMatcher<Source = string> = (path: string) => Source | undefined;

interface PathGlob<Source = string> {
  /** The pattern or rule that it comes from. */
  readonly source: Source;
  /** Absolute, or beginning with `**`. */
  readonly glob: string;
}

/** For patterns that forbid: every spelling that some system takes for the same file. */
export const foldLoosely: Fold = rememberingLast((path) => {
  const lower = (/^[ -~]*$/.test(path) ? path : path.normalize("NFKC").toUpperCase()).toLowerCase();
  // Windows ignores dots and spaces that end a name, and `::$DATA` names a file's own contents.
  return lower.replace(/(?<![. /])[. ]+(?=\/|$)|::\$data$/g, "");
});

/** For patterns that permit: on Linux, `/srv/App` is not `/srv/app`. */
export function foldStrictly(path: string): string {
  return process.platform === "linux" ? path.normalize() : path.normalize().toLowerCase();
}

/** A pattern with a slash is a glob over the whole path; one without matches a name. */
export function compilePathPatterns(patterns: readonly string[], base: PatternBase, fold = foldLoosely): PathMatcher {
  return compilePathGlobs(globsOf(patterns, base).map(withContents), fold);
}

export function compilePathGlobs<Source>(globs: readonly PathGlob<Source>[], fold: Fold): PathMatcher<Source> {
  if (globs.length === 0) return () => undefined;
  const entries = globs.map(({ source, glob }) => {
    const folded = fold(glob);
    return { source, folded, matches: compileGlob(folded) };
  });
  // `**` may stand for no folder at all, and then takes a slash with it.
  const candidatesFor = indexByLiteral(entries, ({ folded }) => literalsOf(folded.replace(/\/?\*\*\/?/g, "*")));
  return rememberingLast((path) => {
    const folded = fold(path);
    const candidates = candidatesFor(folded);
    if (candidates.length === 0) return undefined;
    const parts = folded.split("/");
    return candidates.find((entry) => entry.matches(parts))?.source;
  });
}

/** The globs that patterns stand for, as written and with the links in their leading folders followed. */
export function globsOf(patterns: readonly string[], base: PatternBase): PathGlob[] {
  const disk = new Disk();
  return patterns.flatMap((pattern) =>
    expandBraces(withSlashes(pattern))
      .flatMap((choice) => anchor(choice, base, disk))
      .map((glob) => ({ source: pattern, glob })),
  );
}

/** True if a pattern holds a variable that nothing expands, and so matches only that very text. `${HOME}` is understood. */
export function hasUnknownVariable(pattern: string): boolean {
  return /\$\{[^}]*\}|^(?:\$[\w:]+|%\w+%)(?:[\\/]|$)/.test(expandHome(withSlashes(pattern), "/home"));
}

/** The leading part of a glob that has no wildcard, and the rest. */
export function splitAtWildcard(glob: string): [fixed: string, rest: string] {
  const parts = glob.split("/");
  const first = parts.findIndex((part) => hasWildcard(part.replace(/\[[*?[{]\]/g, "")));
  const fixed = (first === -1 ? parts : parts.slice(0, first)).join("/");
  return [fixed.replace(/\[([*?[{])\]/g, "$1"), glob.slice(fixed.length)];
}

function anchor(pattern: string, { home, configFolder }: PatternBase, disk: Disk): string[] {
  const expanded = expandHome(pattern, escapeGlob(home)).replace(/\/$/, "/**");
  const isName = !expanded.includes("/") && expanded !== "." && expanded !== "..";
  if (isName) return [hasWildcard(expanded) ? `**/${expanded}/**` : `**/${expanded}`];
  if (/^\*\*?\//.test(expanded)) return [normalise(expanded.replace(/^\*+/, "**"))];
  const glob = normalise(isAbsolute(expanded) ? expanded : join(escapeGlob(configFolder), expanded));
  const [fixed, rest] = splitAtWildcard(glob);
  const real = disk.locate(fixed).real;
  return fixed === "" || real === fixed ? [glob] : [glob, normalise(escapeGlob(real) + rest)];
}

/** A pattern that names a folder in full also covers what is in it. */
function withContents({ source, glob }: PathGlob): PathGlob {
  return { source, glob: splitAtWildcard(glob)[1] === "" ? join(glob, "**") : glob };
}
