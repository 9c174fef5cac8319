// Globs come from agents as well as from the config, so they are not turned into regular expressions, which backtrack.

import { BRACE_LIST, expandBraceLists } from "./braces.js";

type Test<T> = (item: T) => boolean;
/** Accepts one item; `undefined` stands for any run of items. */
type Step<T> = Test<T> | undefined;

const SET = String.raw`\[[!^]?\]?[^\]/[]*\[?\]`;
const TOKEN = new RegExp(`${SET}|.`, "gs");
const WILDCARD = new RegExp(`${SET}|[*?]`);
/** `[{]` is an escaped brace, and `${…}` a variable. */
const BRACES = new RegExp(`(?<![[$])${BRACE_LIST.source}`);

export function hasWildcard(pattern: string): boolean {
  return WILDCARD.test(pattern);
}

/** The pieces of text that every match must contain. */
export function literalsOf(pattern: string): string[] {
  return pattern.split(WILDCARD);
}

/** The pattern that matches this text and nothing else. */
export function escapeGlob(text: string): string {
  return text.replace(/[*?[{]/g, "[$&]");
}

/** Matches whole strings against `*`, `?` and `[a-z]`. A slash is a character like any other. */
export function compileWildcard(pattern: string): Test<string> {
  if (!hasWildcard(pattern)) return (text) => text === pattern;
  const steps = (pattern.match(TOKEN) ?? []).map(characterStep);
  return (text) => matchesSteps(steps, text);
}

/** Matches the parts of a path: a wildcard stays inside one part, and `**` stands for any number of them. */
export function compileGlob(pattern: string): Test<readonly string[]> {
  const steps = pattern.split("/").map((part) => (part === "**" ? undefined : compileWildcard(part)));
  return (parts) => matchesSteps(steps, parts);
}

/** Turns `a.{x,y}` into `a.x` and `a.y`. */
export function expandBraces(pattern: string): string[] {
  return expandBraceLists(pattern, BRACES);
}

function characterStep(token: string): Step<string> {
  if (token === "*") return undefined;
  if (token === "?") return () => true;
  if (token.length === 1) return (character) => character === token;
  const negated = token[1] === "!" || token[1] === "^";
  const ranges = token.slice(negated ? 2 : 1, -1).match(/.-.|./gs) ?? [];
  return (character) =>
    ranges.some((range) => character >= range.charAt(0) && character <= range.charAt(range.length - 1)) !== negated;
}

/** Greedy wildcard matching. A mismatch returns only to the latest star, so the cost is at most steps × items. */
function matchesSteps<T>(steps: readonly Step<T>[], items: ArrayLike<T>): boolean {
  let step = 0;
  let afterRun = -1;
  let runEnd = 0;
  for (let at = 0; at < items.length; ) {
    const accepts = steps[step];
    if (accepts === undefined && step < steps.length) {
      afterRun = ++step;
      if (afterRun === steps.length) return true;
      runEnd = at;
    } else if (accepts?.(items[at] as T)) {
      step++;
      at++;
    } else if (afterRun === -1) return false;
    else {
      step = afterRun;
      at = ++runEnd;
    }
  }
  while (step < steps.length && steps[step] === undefined) step++;
  return step === steps.length;
}
