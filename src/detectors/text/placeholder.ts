import { exert } from "../../util/effort.js";
import type { Span } from "../finding.js";

/** Text that is a placeholder, or may once have been one. */
export interface Lookalike extends Span {
  readonly written: string;
  /** True if it has exactly the form that `formatPlaceholder` gives. */
  readonly isIntact: boolean;
  /** Both are in lower case. */
  readonly rule: string | undefined;
  readonly tag: string | undefined;
}

export const TAG_LENGTH = 8;
const MAX_RULE_LENGTH = 64;
const TAG = String.raw`[\da-f]{${TAG_LENGTH}}`;

/** The source of a regular expression for exactly what `formatPlaceholder` writes. It captures nothing. */
export const PLACEHOLDER_PATTERN = String.raw`\[REDACTED:[\w.-]{1,${MAX_RULE_LENGTH}}:${TAG}\]`;

const PLACEHOLDERS = new RegExp(PLACEHOLDER_PATTERN, "g");
const INTACT = new RegExp(`^${PLACEHOLDER_PATTERN}$`);
const COLON = "(?:: ?|%3A)";
// Begins with a literal, which the engine finds far faster than an optional bracket.
const LOOKALIKE = new RegExp(
  String.raw`REDACTED(?:${COLON}((?:[\w.-]|\\_){1,${MAX_RULE_LENGTH}}?))??(?:(?:${COLON}|[ _-])(${TAG})(?![\w:])|(?=\\?\]|%5D))(?:\\?\]|%5D)?`,
  "gi",
);

export function formatPlaceholder(rule: string, tag: string): string {
  return `[REDACTED:${rule.replace(/[^\w.-]/g, "_").slice(0, MAX_RULE_LENGTH)}:${tag}]`;
}

export function findPlaceholders(text: string): Span[] {
  return Array.from(text.matchAll(PLACEHOLDERS), ({ 0: { length }, index }) => ({ start: index, end: index + length }));
}

/** Finds placeholders, and what a model or an encoder makes of one: another case, a part dropped, percent encoding. */
export function findLookalikes(text: string): Lookalike[] {
  LOOKALIKE.lastIndex = 0;
  const found: Lookalike[] = [];
  for (let match = LOOKALIKE.exec(text); match; match = LOOKALIKE.exec(text)) {
    exert(10);
    const opening = /(?:\[|%5B)$/i.exec(text.slice(Math.max(0, match.index - 3), match.index))?.[0] ?? "";
    const written = opening + match[0];
    const start = match.index - opening.length;
    const [rule, tag] = [match[1]?.toLowerCase(), match[2]?.toLowerCase()];
    found.push({ start, end: start + written.length, written, isIntact: INTACT.test(written), rule, tag });
  }
  return found;
}
