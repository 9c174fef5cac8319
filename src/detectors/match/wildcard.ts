import { compileWildcard, expandBraces, literalsOf } from "../../classify/glob.js";
import { indexByLiteral } from "./literal-index.js";

/** Matches tool names, tables and URIs, in any letter case. `*` crosses `/`. */
export function compileWildcards(patterns: readonly string[]): (name: string) => boolean {
  const entries = patterns
    .flatMap((pattern) => expandBraces(pattern.toLowerCase()))
    .map((pattern) => ({ pattern, matches: compileWildcard(pattern) }));
  const candidatesFor = indexByLiteral(entries, (entry) => literalsOf(entry.pattern));
  return (name) => {
    const folded = name.toLowerCase();
    return candidatesFor(folded).some((entry) => entry.matches(folded));
  };
}
