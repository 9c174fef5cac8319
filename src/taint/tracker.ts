import type { Span } from "../detectors/finding.js";
import { isInPublicKey, PRIVATE_KEY } from "../detectors/text/secrets/private-key.js";
import type { Match, TaintStore } from "./store.js";

interface TaintedSpan extends Span {
  readonly source: { readonly label: string; readonly callId: string };
}

/** A shorter secret, out of its context, is as likely an ordinary word. */
export const MIN_UNLABELLED_LENGTH = 12;

/** Finds the store's values in a text. */
export class TaintTracker {
  readonly #store: TaintStore;

  constructor(store: TaintStore) {
    this.#store = store;
  }

  /** Every tainted value in a text, plain or encoded: in order, and without overlaps. */
  find(text: string): TaintedSpan[] {
    return merge(this.matches(text));
  }

  get hasMasked(): boolean {
    return this.#store.hasMasked;
  }

  /** The secrets that were once masked for their label, wherever they stand without it. */
  findMasked(text: string): (Span & { readonly rule: string })[] {
    if (!this.hasMasked) return [];
    const matches = this.matches(text, MIN_UNLABELLED_LENGTH);
    return matches.flatMap(({ start, end, stored: { maskedAs: rule } }) => (rule ? { start, end, rule } : []));
  }

  /** Whether a placeholder with this tag may be ours, from any session that is still remembered. */
  knowsTag(tag: string): boolean {
    return this.#store.hasTag(tag);
  }

  /** In order of position. They may overlap. */
  matches(text: string, minLength?: number): Match[] {
    if (this.#store.size === 0) return [];
    const matches = this.#store.find(text, minLength);
    return matches.filter(({ start, stored }) => stored.maskedAs !== PRIVATE_KEY.id || !isInPublicKey(text, start));
  }
}

/** Matches that overlap or touch become one span, under the source of the first. */
function merge(matches: readonly Match[]): TaintedSpan[] {
  const spans: { start: number; end: number; source: TaintedSpan["source"] }[] = [];
  for (const { start, end, stored } of matches) {
    const last = spans.at(-1);
    const { label, callId } = stored.sources[0];
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else spans.push({ start, end, source: { label, callId } });
  }
  return spans;
}
