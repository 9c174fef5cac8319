import { exert } from "../../util/effort.js";
import type { Span } from "../finding.js";
import type { Reason } from "../rule.js";
import { mergeSpans } from "../spans.js";
import { withNames } from "./names.js";
import { findPlaceholders } from "./placeholder.js";
import { isPublic } from "./secrets/public.js";
import type { SecretMatch, TextMatch, TextScan, ValueSpan } from "./types.js";

export const EMPTY_SCAN: TextScan = Object.freeze({ secrets: [], credentials: [], injections: [] });

/** A match is going to be fingerprinted, masked or recorded. */
const MATCH_EFFORT = 50;

/** Collects the matches in one text, in any order. */
export class Matches {
  readonly #secrets: SecretMatch[] = [];
  readonly #genericSecrets: SecretMatch[] = [];
  readonly #credentials: ValueSpan[] = [];
  readonly #injections: TextMatch[] = [];
  readonly #media: Span[] = [];
  #names: Map<number, string> | undefined;

  addSecret(rule: Reason, start: number, end: number, value: string): void {
    exert(MATCH_EFFORT);
    this.#secrets.push({ rule: rule.id, why: rule.why, start, end, value });
  }

  /**
   * A secret found by its context, not its format. It yields to a placeholder, and to a rule that names the key better.
   */
  addGenericSecret(rule: Reason, start: number, value: string, end = start + value.length): void {
    exert(MATCH_EFFORT);
    this.#genericSecrets.push({ rule: rule.id, why: rule.why, start, end, value });
  }

  addCredential(start: number, value: string): void {
    exert(MATCH_EFFORT);
    this.#credentials.push({ start, end: start + value.length, value });
  }

  /** Names the value at `start`, for a label that does not stand right before it. */
  addName(start: number, name: string | undefined): void {
    if (name === undefined) return;
    this.#names ??= new Map();
    this.#names.set(start, name);
  }

  /** Takes over the matches of another scan: of this text, or of one whose spans `locate` finds in this one. */
  addScan({ secrets, credentials, injections }: TextScan, locate = (span: Span): Span => span): void {
    const relocate = <Match extends ValueSpan>(match: Match): Match => {
      const span = locate(match);
      this.addName(span.start, match.name);
      return { ...match, ...span };
    };
    for (const match of secrets) this.#secrets.push(relocate(match));
    for (const match of credentials) this.#credentials.push(relocate(match));
    for (const match of injections) this.#injections.push({ ...match, ...locate(match) });
  }

  addInjection(rule: Reason, start: number, end: number): void {
    exert(MATCH_EFFORT);
    this.#injections.push({ rule: rule.id, why: rule.why, start, end });
  }

  /** The bytes of an image or a sound. Whatever seems to lie in them is chance, and masking it would break the file. */
  addMedia(start: number, end: number): void {
    this.#media.push({ start, end });
  }

  toScan(text: string): TextScan {
    const count =
      this.#secrets.length + this.#genericSecrets.length + this.#credentials.length + this.#injections.length;
    if (count === 0) return EMPTY_SCAN;
    const placeholders = findPlaceholders(text);
    const genericSecrets = outside(this.#genericSecrets, placeholders);
    const isPrivate = (match: ValueSpan): boolean => !isPublic(text, match);
    const unmerged = [...this.#secrets, ...genericSecrets].filter(isPrivate);
    const secrets = mergeSpans(outside(unmerged, this.#media), (first, end) => ({
      ...first,
      end,
      value: text.slice(first.start, end),
    }));
    const credentials = mergeSpans(outside(outside(this.#credentials.filter(isPrivate), placeholders), secrets));
    return {
      secrets: withNames(text, secrets, this.#names),
      credentials: withNames(text, credentials, this.#names),
      injections: mergeSpans(inOrder(this.#injections)),
    };
  }
}

/** Two scans of one text as one. Where both found the same span, the first names it. */
export function joinScans(text: string, first: TextScan, second: TextScan): TextScan {
  if (second === EMPTY_SCAN) return first;
  const found = new Matches();
  found.addScan(first);
  found.addScan(second);
  return found.toScan(text);
}

/** The spans that overlap none of `taken`, in order of position. */
function outside<T extends Span>(spans: T[], taken: readonly Span[]): T[] {
  let next = 0;
  return inOrder(spans).filter(({ start, end }) => {
    while ((taken[next]?.end ?? Infinity) <= start) next++;
    return (taken[next]?.start ?? Infinity) >= end;
  });
}

function inOrder<T extends Span>(spans: T[]): T[] {
  return spans.sort((a, b) => a.start - b.start || b.end - a.end);
}
