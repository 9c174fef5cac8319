import { compiledAtFirstUse } from "../../util/lazy.js";

/** Names the first entry of a list that matches. It tries each in turn, so it is for a value that is known to match. */
export function entryFinder(
  setting: string,
  patterns: readonly string[],
  compile: (patterns: readonly string[]) => (value: string) => boolean,
): (...values: string[]) => string {
  const tests = patterns.map((pattern) => compiledAtFirstUse(() => compile([pattern])));
  return (...values) => `${setting}.${tests.findIndex((test) => values.some(test))}`;
}
