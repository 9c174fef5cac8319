import type { Span } from "../finding.js";
import type { Rule } from "../rule.js";
import type { SecretMatch, TextMatch, TextScan } from "./types.js";

export const NOTHING: TextScan = Object.freeze({ secrets: [], credentials: [], injections: [] });

/** A check that runs only where one of its keywords stands. */
export interface Probe {
  /** Three ASCII characters or more, found in any case or disguise. */
  readonly keywords: readonly string[];
  /**
   * Looks around one keyword, and says how far it has now checked. Keywords before that are passed over, and the next
   * call gets it as `checked`, so that crowded keywords do not have the same text read again and again.
   */
  inspect(text: string, keyword: Span, found: Matches, checked: number): number;
}

type Reason = Pick<Rule, "id" | "why">;

/** Collects the matches in one text, in any order. */
export class Matches {
  readonly #secrets: SecretMatch[] = [];
  readonly #guesses: SecretMatch[] = [];
  readonly #credentials: Span[] = [];
  readonly #injections: TextMatch[] = [];

  addSecret(rule: Reason, start: number, end: number, value: string): void {
    this.#secrets.push({ rule: rule.id, why: rule.why, start, end, value });
  }

  /** A secret known only by its surroundings. A rule that knows the same text by its shape names it better. */
  addGuess(rule: Reason, start: number, value: string): void {
    this.#guesses.push({ rule: rule.id, why: rule.why, start, end: start + value.length, value });
  }

  addCredential(start: number, end: number): void {
    this.#credentials.push({ start, end });
  }

  addInjection(rule: Reason, start: number, end: number): void {
    this.#injections.push({ rule: rule.id, why: rule.why, start, end });
  }

  toScan(text: string): TextScan {
    const count = this.#secrets.length + this.#guesses.length + this.#credentials.length + this.#injections.length;
    if (count === 0) return NOTHING;
    const secrets = merge([...this.#secrets, ...this.#guesses], (first, end) => ({
      ...first,
      end,
      value: text.slice(first.start, end),
    }));
    return {
      secrets,
      credentials: outside(merge(this.#credentials, extend), secrets),
      injections: merge(this.#injections, extend),
    };
  }
}

/** Sorts spans and joins those that overlap, so that no part of either is left out. Of equals, the first stays. */
function merge<T extends Span>(spans: T[], join: (first: T, end: number) => T): T[] {
  const merged: T[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start || b.end - a.end)) {
    const last = merged.at(-1);
    if (last === undefined || span.start >= last.end) merged.push(span);
    else if (span.end > last.end) merged[merged.length - 1] = join(last, span.end);
  }
  return merged;
}

function extend<T extends Span>(first: T, end: number): T {
  return { ...first, end };
}

function outside(spans: readonly Span[], taken: readonly Span[]): Span[] {
  let next = 0;
  return spans.filter(({ start, end }) => {
    while ((taken[next]?.end ?? Infinity) <= start) next++;
    return (taken[next]?.start ?? Infinity) >= end;
  });
}
