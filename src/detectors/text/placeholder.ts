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

const INTACT = /^\[REDACTED:[\w.-]+:[\da-f]{8}\]$/;
const COLON = "(?:: ?|%3A)";
// Begins with a literal, which the engine finds far faster than an optional bracket.
const LOOKALIKE = new RegExp(
  String.raw`REDACTED(?:${COLON}((?:[\w.-]|\\_){1,64}?))??(?:(?:${COLON}|[ _-])([\da-f]{8})(?![\w:])|(?=\\?\]|%5D))(?:\\?\]|%5D)?`,
  "gi",
);

export function formatPlaceholder(rule: string, tag: string): string {
  return `[REDACTED:${rule.replace(/[^\w.-]/g, "_").slice(0, 64)}:${tag}]`;
}

/** Also finds what a model or an encoder makes of a placeholder: another case, a part dropped, percent encoding. */
export function findLookalikes(text: string): Lookalike[] {
  LOOKALIKE.lastIndex = 0;
  const found: Lookalike[] = [];
  for (let match = LOOKALIKE.exec(text); match; match = LOOKALIKE.exec(text)) {
    const opening = /(?:\[|%5B)$/i.exec(text.slice(Math.max(0, match.index - 3), match.index))?.[0] ?? "";
    const written = opening + match[0];
    const start = match.index - opening.length;
    const [rule, tag] = [match[1]?.toLowerCase(), match[2]?.toLowerCase()];
    found.push({ start, end: start + written.length, written, isIntact: INTACT.test(written), rule, tag });
  }
  return found;
}
