import type { Finding, Span } from "../detectors/finding.js";
import type { PatternBase } from "../detectors/match/path.js";
import { compileWildcards } from "../detectors/match/wildcard.js";
import { type LearningRules, sightingsIn } from "./learn/sightings.js";
import { compileFiles, compileSources, type SensitiveSources } from "./learn/sources.js";
import { type Destination, destinationOf, findPlaceOfOrigin, staysOnServer } from "./origin.js";
import { detectSentFiles } from "./sent-files.js";
import { type Entry, type Match, type StoreLimits, TaintStore } from "./store.js";
import type { ScannedText, Visit } from "./visit.js";

export interface TaintSettings extends StoreLimits, PatternBase {
  readonly sensitive_sources: SensitiveSources;
  readonly external_sinks: { readonly tools: readonly string[] };
}

interface TaintedSpan extends Span {
  readonly source: { readonly label: string; readonly callId: string };
}

interface Rules extends LearningRules {
  readonly isSensitiveFile: (path: string) => boolean;
  readonly isSinkTool: (fullName: string) => boolean;
}

const EVIDENCE_EVICTED: Finding = {
  detection: "taint_unknown",
  rule: "evidence_evicted",
  why: "Some sensitive values from this session have been forgotten, so this call cannot be shown to be free of them.",
};

/** Remembers the sensitive values that a session has read, and notices when one is about to leave. */
export class TaintTracker {
  readonly #store: TaintStore;
  #rules: Rules;

  constructor(settings: TaintSettings) {
    this.#store = new TaintStore(settings);
    this.#rules = compileRules(settings);
  }

  /** What has been learnt stays, as far as the new limit allows. */
  configure(settings: TaintSettings): void {
    this.#store.configure(settings);
    this.#rules = compileRules(settings);
  }

  isSinkTool(fullName: string): boolean {
    return this.#rules.isSinkTool(fullName);
  }

  /** Takes in the texts of one result. */
  learn(visit: Visit, texts: readonly ScannedText[]): void {
    const sightings = sightingsIn(visit, texts, this.#rules);
    if (sightings.length > 0) this.#store.remember(sightings);
  }

  /** Checks one call: the files that it sends, and the texts of its arguments. */
  detectLeaks(visit: Visit, texts: readonly ScannedText[]): Finding[] {
    const sent = detectSentFiles(visit, this.#rules.isSensitiveFile);
    if (this.#store.size === 0 || !(visit.call.usesNetwork || this.isSinkTool(visit.tool))) return sent;
    let destination: Destination | undefined;
    const isLeak = ({ entry }: Match): boolean => {
      destination ??= destinationOf(visit);
      return !isGoingHome(entry, destination);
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

function compileRules(settings: TaintSettings): Rules {
  const isSensitiveFile = compileFiles(settings.sensitive_sources.files, settings);
  return {
    isSensitiveFile,
    findSource: compileSources(settings.sensitive_sources, isSensitiveFile),
    isSinkTool: compileWildcards(settings.external_sinks.tools),
    maxValueBytes: settings.maxValueBytes,
  };
}

function isGoingHome({ isCredential, sources }: Entry, destination: Destination): boolean {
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
