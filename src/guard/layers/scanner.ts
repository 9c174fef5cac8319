import type { Span } from "../../detectors/finding.js";
import { createScanner } from "../../detectors/text/scanner.js";
import type { Scanner } from "../../detectors/text/types.js";
import type { Layer } from "./layer.js";

/**
 * Adds the patterns of other layers to the user's scanner. One scanner for all would join matches that overlap, and
 * a project's pattern could then swallow a match that the user's rules know by its name.
 */
export function withPatternsOf(floors: readonly Layer[], own: Scanner): Scanner {
  const secrets = floors.flatMap(({ config }) => config.patterns.secrets);
  const injection = floors.flatMap(({ config }) => config.patterns.injection);
  if (secrets.length + injection.length === 0) return own;
  const others = createScanner({ secrets, injection });
  return {
    scan(text, key) {
      const [found, more] = [own.scan(text, key), others.scan(text, key)];
      const secrets = more.secrets.map((match) => ({ ...match, isOfOtherLayer: true }));
      return {
        credentials: found.credentials,
        secrets: withGapsFilled(found.secrets, secrets, (match, { start, end }) => {
          return { ...match, start, end, value: text.slice(start, end) };
        }),
        injections: withGapsFilled(found.injections, more.injections, (match, part) => ({ ...match, ...part })),
      };
    },
  };
}

/** True for a secret that the user's own scanner does not see. */
export function isOfOtherLayer(match: Span): boolean {
  return "isOfOtherLayer" in match;
}

/** All of `kept` as it is, and of `added` the parts that lie between. Both are in order, without overlaps. */
function withGapsFilled<Match extends Span>(
  kept: readonly Match[],
  added: readonly Match[],
  cut: (match: Match, part: Span) => Match,
): Match[] {
  const all = [...kept];
  let next = 0;
  for (const match of added) {
    for (let start = match.start; start < match.end; start = kept[next]?.end ?? match.end) {
      while ((kept[next]?.end ?? Infinity) <= start) next++;
      const end = Math.min(kept[next]?.start ?? Infinity, match.end);
      if (start < end) all.push(start === match.start && end === match.end ? match : cut(match, { start, end }));
    }
  }
  return all.sort((a, b) => a.start - b.start);
}
