import type { Finding, Span } from "../detectors/finding.js";
import type { CallContext, ScannedText } from "./call-context.js";
import { type Destination, destinationOf, findPlaceOfOrigin, staysOnServer } from "./origin.js";
import type { TaintRules } from "./rules.js";
import { detectSentFiles } from "./sent-files.js";
import { type Match, type StoredValue, type StoreLimits, type TaintedValue, TaintStore } from "./store.js";

interface TaintedSpan extends Span {
  readonly source: { readonly label: string; readonly callId: string };
}

const EVIDENCE_EVICTED: Finding = {
  detection: "taint_unknown",
  rule: "evidence_evicted",
  why: "Some sensitive values from this session have been forgotten, so this call cannot be shown to be free of them.",
};

/** Remembers the sensitive values that a session has read, and notices when one is about to leave. */
export class TaintTracker {
  readonly #store = new TaintStore();

  remember(values: readonly TaintedValue[], limits: StoreLimits): void {
    if (values.length > 0) this.#store.remember(values, limits);
  }

  /** Checks one call: the files that it sends, and the texts of its arguments. */
  detectLeaks(context: CallContext, texts: readonly ScannedText[], rules: TaintRules): Finding[] {
    const sent = detectSentFiles(context, rules.isSensitiveFile);
    if (this.#store.size === 0 || !(context.call.usesNetwork || rules.isSinkTool(context.tool))) return sent;
    let destination: Destination | undefined;
    const isLeak = ({ entry }: Match): boolean => {
      destination ??= destinationOf(context);
      return !returnsToOrigin(entry, destination);
    };
    const leaks = sent.concat(
      texts.flatMap(({ text, name }) =>
        merge(this.#store.find(text).filter(isLeak)).map((span) => leakFinding(span, text, name)),
      ),
    );
    return leaks.length === 0 && this.#store.hasEvicted ? [EVIDENCE_EVICTED] : leaks;
  }

  /** Every tainted value in a text, plain or encoded: in order, and without overlaps. */
  find(text: string): TaintedSpan[] {
    return merge(this.#store.find(text));
  }

  /** Like `find`, but a credential's span is its own even where it stands inside some longer tainted text. */
  findCredentials(text: string): TaintedSpan[] {
    return merge(this.#store.find(text).filter(({ entry }) => entry.isCredential));
  }
}

function returnsToOrigin({ isCredential, sources }: StoredValue, destination: Destination): boolean {
  return isCredential ? findPlaceOfOrigin(sources, destination) !== undefined : staysOnServer(sources, destination);
}

/** Matches that overlap or touch become one span, under the source of the first. */
function merge(matches: readonly Match[]): TaintedSpan[] {
  const spans: { start: number; end: number; source: TaintedSpan["source"] }[] = [];
  for (const { start, end, entry } of matches) {
    const last = spans.at(-1);
    const { label, callId } = entry.sources[0];
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else spans.push({ start, end, source: { label, callId } });
  }
  return spans;
}

function leakFinding({ start, end, source }: TaintedSpan, text: string, argument: string): Finding {
  return {
    detection: "taint_leak",
    rule: "external_sinks",
    why: "This call would send out a sensitive value that was read earlier in the session.",
    argument,
    span: { start, end, text },
    source,
  };
}
