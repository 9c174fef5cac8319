import { matchAt } from "../chars.js";
import type { Decoded } from "../encoded/decoded.js";
import { type Mark, strip } from "./strip.js";
import { ESCAPE } from "./terminal.js";

type Side = "old" | "new";

interface Style {
  readonly sign: RegExp;
  readonly pattern: RegExp;
}

/** The start of a hunk, which is long enough to hold its first change. */
const HUNK = /@@ -[\d,]{1,20} \+\d[\s\S]{0,4096}/y;
const RED = String.raw`${ESCAPE}\[31m`;
const GREEN = String.raw`${ESCAPE}\[32m`;
const RESET = String.raw`${ESCAPE}\[0?m`;
const WORDS = String.raw`[^\n\x1b]{1,500}`;

/**
 * The styles of `git diff --word-diff`: plain, color and porcelain. `sign` tells which one a diff is in. `pattern`
 * captures the opening mark and the words of a removal, or those of an addition.
 */
const STYLES: readonly Style[] = [
  { sign: /\{\+|\[-/, pattern: /(\[-)((?:[^\n[]|\[(?!-)){1,500}?)-\]|(\{\+)((?:[^\n{]|\{(?!\+)){1,500}?)\+\}/g },
  {
    sign: new RegExp(RESET + GREEN),
    pattern: new RegExp(`(${RED})(${WORDS}?)${RESET}|(${GREEN})(${WORDS}?)${RESET}`, "g"),
  },
  { sign: /\n~\n/, pattern: /(\n-)([^\n]{1,500})|(\n\+)([^\n]{1,500})/g },
];

/** A word diff mixes two versions of each line. This gives both, or none for any other text. */
export function sidesOfWordDiff(text: string): Decoded[] {
  const style = styleOf(text);
  if (style === undefined) return [];
  return (["old", "new"] as const).map((side) => strip(text, marksFor(side, text.matchAll(style.pattern))));
}

function styleOf(text: string): Style | undefined {
  // An excerpt may lack its hunk's header, but nothing else looks like one word in place of another.
  if (text.includes("+}") && text.includes("-]{+")) return STYLES[0];
  const hunks: string[] = [];
  // `indexOf` is many times faster than the pattern's own search.
  for (let at = text.indexOf("@@ -"); at !== -1; ) {
    const hunk = matchAt(HUNK, text, at)?.[0];
    if (hunk) hunks.push(hunk);
    at = text.indexOf("@@ -", at + (hunk?.length ?? 1));
  }
  return STYLES.find(({ sign }) => hunks.some((hunk) => sign.test(hunk)));
}

function* marksFor(side: Side, changes: Iterable<RegExpExecArray>): Generator<Mark> {
  for (const change of changes) {
    const [opening = "", words = ""] = side === "old" ? change.slice(1, 3) : change.slice(3);
    const start = change.index + opening.length;
    yield [change.index, start];
    yield [start + words.length, change.index + change[0].length];
  }
}
