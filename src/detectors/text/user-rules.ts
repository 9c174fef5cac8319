import type { RE2JS } from "re2js";
import type { Span } from "../finding.js";
import { compileUserPattern } from "../user-pattern.js";
import type { Matches } from "./probe.js";
import { isInPlaceholder } from "./secrets/stock.js";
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
    for (const { start, end } of findAll(pattern, text)) {
      if (!isInPlaceholder(text, start, end)) found.addSecret(rule, start, end, text.slice(start, end));
    }
  };
}

function compileInjection({ id, regex }: UserRule): UserCheck {
  const pattern = compileUserPattern(regex);
  const rule = { id, why: "This matches one of the user's own injection patterns." };
  return (text, found) => {
    for (const { start, end } of findAll(pattern, text)) found.addInjection(rule, start, end);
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
