import type { Finding, Span } from "../detectors/finding.js";
import { isInPublicKey, PRIVATE_KEY } from "../detectors/text/secrets/private-key.js";
import type { CallContext, ScannedText } from "./call-context.js";
import { type Destination, destinationOf, findPlaceOfOrigin, staysOnServer } from "./origin.js";
import type { TaintRules } from "./rules.js";
import { detectSentFiles } from "./sent-files.js";
import type { Match, StoredValue, TaintStore } from "./store.js";

interface TaintedSpan extends Span {
  readonly source: { readonly label: string; readonly callId: string };
}

/** A shorter secret, out of its context, is as likely an ordinary word. */
export const MIN_UNLABELLED_LENGTH = 12;

const EVIDENCE_EVICTED: Finding = {
  detection: "taint_unknown",
  rule: "evidence_evicted",
  why: "Some sensitive values from this session have been forgotten, so this call cannot be shown to be free of them.",
};

/** Finds the store's values in a text, and says when one is about to leave. */
export class TaintTracker {
  readonly #store: TaintStore;

  constructor(store: TaintStore) {
    this.#store = store;
  }

  /** Checks one call: the files that it sends, and the texts of its arguments. */
  detectLeaks(context: CallContext, texts: readonly ScannedText[], rules: TaintRules): Finding[] {
    const sent = detectSentFiles(context, rules.isSensitiveFile);
    if (this.#store.size === 0 || !(context.call.usesNetwork || context.isSink || rules.isSinkTool(context.tool)))
      return sent;
    let destination: Destination | undefined;
    const isLeak = ({ stored }: Match): boolean => {
      destination ??= destinationOf(context);
      return !returnsToOrigin(stored, destination);
    };
    const leaks = sent.concat(
      texts.flatMap(({ text, name }) =>
        merge(this.#matches(text).filter(isLeak)).map((span) => leakFinding(span, text, name)),
      ),
    );
    return leaks.length === 0 && this.#store.hasEvicted ? [EVIDENCE_EVICTED] : leaks;
  }

  /** Every tainted value in a text, plain or encoded: in order, and without overlaps. */
  find(text: string): TaintedSpan[] {
    return this.#store.size === 0 ? [] : merge(this.#matches(text));
  }

  /** The secrets that were once masked for their label, wherever they stand without it. */
  findMasked(text: string): (Span & { readonly rule: string })[] {
    if (!this.#store.hasMasked) return [];
    const matches = this.#matches(text, MIN_UNLABELLED_LENGTH);
    return matches.flatMap(({ start, end, stored: { maskedAs: rule } }) => (rule ? { start, end, rule } : []));
  }

  /** Whether a placeholder with this tag may be ours, from any session that is still remembered. */
  knowsTag(tag: string): boolean {
    return this.#store.hasTag(tag);
  }

  #matches(text: string, minLength?: number): Match[] {
    const matches = this.#store.find(text, minLength);
    return matches.filter(({ start, stored }) => stored.maskedAs !== PRIVATE_KEY.id || !isInPublicKey(text, start));
  }
}

function returnsToOrigin({ isCredential, sources }: StoredValue, destination: Destination): boolean {
  return isCredential ? findPlaceOfOrigin(sources, destination) !== undefined : staysOnServer(sources, destination);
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

function leakFinding({ start, end, source }: TaintedSpan, text: string, argument: string): Finding {
  return {
    detection: "taint_leak",
    rule: "external_sinks",
    why: "This call would send out a sensitive value that was read earlier.",
    argument,
    span: { start, end, text },
    source,
  };
}
