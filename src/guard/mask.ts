import type { Finding, Span } from "../detectors/finding.js";
import type { Placeholders } from "../taint/placeholders.js";
import type { Decision } from "./decide.js";
import type { Inspection, Occasion } from "./occasion.js";
import { splice } from "./splice.js";
import { rewriteStrings } from "./strings.js";

type Match = Span & { readonly rule: string };

/** Applies the decisions whose action is `redact`. */
export function mask<Message>(
  inspection: Inspection<Message>,
  decisions: readonly Decision[],
  occasion: Occasion,
  placeholders: Placeholders,
): Message {
  const findings = decisions.filter(({ action }) => action === "redact").map(({ finding }) => finding);
  // Only what was read in a result has a home to be restored to.
  const home = occasion.phase === "result" ? inspection.visit : undefined;
  return maskSpans(inspection, findings, (text, match) => placeholders.issue(home, text, match));
}

/** Replaces the findings' spans, wherever their text stands in the message. */
export function maskSpans<Message>(
  { message, reading }: Inspection<Message>,
  findings: readonly Finding[],
  replace: (text: string, match: Match) => string,
): Message {
  if (findings.length === 0) return message;
  const matchesByText = new Map<string, Match[]>();
  for (const { span, rule } of findings) {
    if (!span) continue;
    const matches = matchesByText.get(span.text) ?? [];
    if (matches.push({ start: span.start, end: span.end, rule }) === 1) matchesByText.set(span.text, matches);
  }
  const masked = new Map(
    [...matchesByText].map(([text, matches]) => [text, splice(text, matches, (match) => replace(text, match))]),
  );
  return rewriteStrings(message, reading.hasMedia, (text) => masked.get(text) ?? text);
}
