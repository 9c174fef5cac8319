import type { Span } from "../detectors/finding.js";
import type { Placeholders } from "../taint/placeholders.js";
import type { Decision } from "./decide.js";
import type { Inspection, Occasion } from "./occasion.js";
import { splice } from "./splice.js";
import { rewriteStrings } from "./strings.js";

/** Applies the decisions whose action is `redact`, wherever their text stands in the message. */
export function mask<Message>(
  inspection: Inspection<Message>,
  decisions: readonly Decision[],
  occasion: Occasion,
  placeholders: Placeholders,
): Message {
  const spansByText = new Map<string, (Span & { rule: string })[]>();
  for (const { action, finding } of decisions) {
    if (action !== "redact" || !finding.span) continue;
    const { text, start, end } = finding.span;
    const spans = spansByText.get(text) ?? [];
    if (spans.push({ start, end, rule: finding.rule }) === 1) spansByText.set(text, spans);
  }
  if (spansByText.size === 0) return inspection.message;

  // Only what was read in a result has a home to be restored to.
  const home = occasion.phase === "result" ? inspection.visit : undefined;
  const masked = new Map(
    [...spansByText].map(([text, spans]) => [
      text,
      splice(text, spans, (span) => placeholders.issue(home, text, span)),
    ]),
  );
  return rewriteStrings(inspection.message, inspection.reading.hasMedia, (text) => masked.get(text) ?? text);
}
