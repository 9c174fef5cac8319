import type { RE2JS } from "re2js";
import { exert } from "../../util/effort.js";
import { compileRe2 } from "../../util/re2.js";
import type { Span } from "../finding.js";
import { readPassage } from "./injection/passage.js";
import type { Matches } from "./matches.js";
import type { UserRule, UserRules } from "./types.js";

const WHOLE_SEARCHES = 32;
const FIRST_WINDOW = 256;

export type UserCheck = (text: string, found: Matches) => void;

/** The config's `patterns`. They have no keywords, so each reads the whole text. */
export function compileUserRules({ secrets, injection }: UserRules): UserCheck {
  const checks = [...secrets.map(compileSecret), ...injection.map(compileInjection)];
  return (text, found) => {
    exert((checks.length * text.length) / 20);
    for (const check of checks) check(text, found);
  };
}

function compileSecret({ id, regex }: UserRule): UserCheck {
  const pattern = compileRe2(regex);
  const rule = { id, why: "This matches one of the user's own secret patterns." };
  return (text, found) => {
    for (const { start, end } of findAll(pattern, text)) found.addGenericSecret(rule, start, text.slice(start, end));
  };
}

function compileInjection({ id, regex }: UserRule): UserCheck {
  // A passage is in lower case.
  const pattern = compileRe2(`(?i)${regex}`);
  const rule = { id, why: "This matches one of the user's own injection patterns." };
  return (text, found) => {
    for (const { start, end } of findAll(pattern, text)) found.addInjection(rule, start, end);
    const passage = readPassage(text, 0, 0, text.length);
    for (const { start, end } of findAll(pattern, passage.text).map(passage.locate)) {
      found.addInjection(rule, start, end);
    }
  };
}

/**
 * One search is linear, but it may read to the end of the text in the hope of a longer match, as `a(.*b)?` does.
 * So only the first few see all of the text, and later ones start with a window.
 */
function findAll(pattern: RE2JS, text: string): Span[] {
  const spans: Span[] = [];
  for (let from = 0, searches = 0; from < text.length; searches++) {
    const span = findNext(pattern, text, from, searches < WHOLE_SEARCHES ? text.length : FIRST_WINDOW);
    if (span === undefined) break;
    if (span.end > span.start) spans.push(span);
    from = Math.max(span.end, span.start + 1);
  }
  return spans;
}

/** Doubles the window until a match ends well inside it. */
function findNext(pattern: RE2JS, text: string, from: number, size: number): Span | undefined {
  // The character before is there for `^` and `\b` to see.
  const offset = Math.max(from - 1, 0);
  const matcher = pattern.matcher(text.slice(offset, from + size));
  const span = matcher.find(from - offset)
    ? { start: offset + matcher.start(), end: offset + matcher.end() }
    : undefined;
  const isSettled = from + size >= text.length || (span !== undefined && span.end <= from + size / 2);
  return isSettled ? span : findNext(pattern, text, from, 2 * size);
}
