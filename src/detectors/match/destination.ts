import { escapeGlob } from "../../classify/glob.js";
import { normalise } from "../../classify/paths/spelling.js";
import { compiledAtFirstUse } from "../../util/lazy.js";
import type { Destination } from "../finding.js";
import { compileHostPatterns } from "./host.js";
import { compilePathGlobs, foldStrictly, globsOf, type PatternBase } from "./path.js";
import { compileWildcards } from "./wildcard.js";

/** A bare name is a host or a scope, so that `example.com` covers no file of that name. */
const PATH_PATTERN = /^(?:~|\.\.?|\*\*?|[a-z]:)?[\\/]/i;
const HOST_PATTERN = /^(?:[^@/]+|[\da-f.:]+\/\d+|https?:\/\/[^@/]+\/?)$/i;
const EXPANSION = /[$`]|^\?$/;
/** `*@example.com` must not cover a list that ends with such an address. */
const SEVERAL = /[\s,;<]|@.*@/;

/** Matches an exception's `to` against one destination. */
export function compileDestinations(patterns: readonly string[], base: PatternBase): (to: Destination) => boolean {
  const paths = patterns.filter((pattern) => PATH_PATTERN.test(pattern));
  const names = patterns.filter((pattern) => !PATH_PATTERN.test(pattern));
  const matchesHost = compileHostPatterns(names.filter((pattern) => HOST_PATTERN.test(pattern)));
  const matchesName = compileWildcards(names);
  const matchesAddress = compileWildcards(names.filter((pattern) => pattern.includes("@")));
  const matchesPath = compilePaths(paths, base);
  return (destination) => {
    const { kind, name } = destination;
    if (!isKnown(destination)) return false;
    if (kind === "host") return matchesHost(name);
    if (kind === "path") return matchesPath(name);
    if (SEVERAL.test(name)) return names.includes(escapeGlob(name));
    return name.includes("@") ? matchesAddress(name) : matchesName(name);
  };
}

/** Matches an exception's `from` against the file that a value was read from, or else the name of its source. */
export function compileSource(
  pattern: string,
  base: PatternBase,
): (source: { readonly label: string; readonly file?: string | undefined }) => boolean {
  const matchesFile = compilePaths([pattern], base);
  const matchesLabel = compileWildcards([pattern]);
  return ({ file, label }) => (file === undefined ? matchesLabel(label) : matchesFile(file));
}

/** False for one that is settled only when a command runs, such as `$URL`. No pattern covers it. */
export function isKnown({ kind, name }: Destination): boolean {
  return kind === "host" ? /^[\p{L}\p{N}_.:-]+$/u.test(name) : name !== "" && !EXPANSION.test(name);
}

function compilePaths(patterns: readonly string[], base: PatternBase): (path: string) => boolean {
  // Following a pattern's links reads the disk, and most never meet a path.
  const match = compiledAtFirstUse(() => compilePathGlobs(globsOf(patterns, base), foldStrictly));
  return (path) => match(normalise(path)) !== undefined;
}
