import type { Decoded } from "../encoded/decoded.js";
import { type Mark, strip } from "./strip.js";
import { ESCAPE } from "./terminal.js";

type Side = "old" | "new";

const RED = String.raw`${ESCAPE}\[31m`;
const GREEN = String.raw`${ESCAPE}\[32m`;
const RESET = String.raw`${ESCAPE}\[0?m`;
const WORDS = String.raw`[^\n\x1b]{1,500}`;

/** The styles of `git diff --word-diff`: plain, color and porcelain. `sign` tells which one a diff is in. */
const STYLES: readonly { readonly sign: RegExp; readonly pattern: RegExp }[] = [
  { sign: /\{\+|-\]/, pattern: /\[-(?<old>[^\n]{1,500}?)-\]|\{\+(?<new>[^\n]{1,500}?)\+\}/dg },
  {
    sign: new RegExp(RESET + GREEN),
    pattern: new RegExp(`${RED}(?<old>${WORDS}?)${RESET}|${GREEN}(?<new>${WORDS}?)${RESET}`, "dg"),
  },
  { sign: /\n~\n/, pattern: /\n-(?<old>[^\n]{1,500})|\n\+(?<new>[^\n]{1,500})/dg },
];

/** A word diff mixes two versions of each line. This gives both, or none for any other text. */
export function sidesOfWordDiff(text: string): Decoded[] {
  if (!text.includes("@@ -") && !text.includes("]{+")) return [];
  const style = STYLES.find(({ sign }) => sign.test(text));
  if (style === undefined) return [];
  return (["old", "new"] as const).map((side) => strip(text, marksFor(side, text.matchAll(style.pattern))));
}

function* marksFor(side: Side, changes: Iterable<RegExpExecArray>): Generator<Mark> {
  for (const { 0: change, index, indices } of changes) {
    const end = index + change.length;
    const [keptStart, keptEnd] = indices?.groups?.[side] ?? [end, end];
    yield [index, keptStart];
    yield [keptEnd, end];
  }
}
