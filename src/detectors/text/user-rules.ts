import type { RE2JS } from "re2js";
import type { Span } from "../finding.js";
import { compileUserPattern } from "../user-pattern.js";
import { readPassage } from "./injection/passage.js";
import type { Matches } from "./probe.js";
import type { UserRule, UserRules } from "./types.js";

export type UserCheck = (text: string, found: Matches) => void;

/** The config's `patterns`. They have no keywords, so each reads the whole text. */
export function compileUserRules({ secrets, injection }: UserRules): UserCheck {
  const checks = [...secrets.map(compileSecret), ...injection.map(compileInjection)];
  return (text, found) => {
    for (const check of checks) check(text, found);
  };
}

function compileSecret({ id, regex }: UserRule): UserCheck {
  const pattern = compileUserPattern(regex);
  const rule = { id, why: "This matches one of the user's own secret patterns." };
  return (text, found) => {
    for (const { start, end } of findAll(pattern, text)) found.addGuess(rule, start, text.slice(start, end));
  };
}

function compileInjection({ id, regex }: UserRule): UserCheck {
  // A passage is in lower case.
  const pattern = compileUserPattern(`(?i)${regex}`);
  const rule = { id, why: "This matches one of the user's own injection patterns." };
  return (text, found) => {
    for (const { start, end } of findAll(pattern, text)) found.addInjection(rule, start, end);
    const passage = readPassage(text, 0, 0, text.length);
    for (const { start, end } of findAll(pattern, passage.text).map(passage.locate))
      found.addInjection(rule, start, end);
  };
}

function findAll(pattern: RE2JS, text: string): Span[] {
  const spans: Span[] = [];
  const matcher = pattern.matcher(text);
  while (matcher.find()) {
    if (matcher.end() > matcher.start()) spans.push({ start: matcher.start(), end: matcher.end() });
  }
  return spans;
}
