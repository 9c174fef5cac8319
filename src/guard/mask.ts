import type { Finding, Span } from "../detectors/finding.js";
import type { Inspected } from "./evaluation.js";
import type { Inspection } from "./inspection.js";
import type { SessionState } from "./session.js";
import { splice } from "./splice.js";
import { rewriteStrings } from "./strings.js";

type Match = Span & { readonly rule: string };

/** Applies the decisions whose action is `redact`. */
export function mask({ message, inspection, decisions }: Inspected, { placeholders }: SessionState): unknown {
  const findings = decisions.filter(({ action }) => action === "redact").map(({ finding }) => finding);
  // Only what was read in a result has an origin to be restored to.
  const readBy = message.kind === "result" ? inspection.context : undefined;
  return maskSpans(inspection, findings, (text, match) => placeholders.issue(readBy, text, match));
}

/** Replaces the findings' spans, wherever their text stands in the message. */
export function maskSpans(
  { body, scanned }: Inspection,
  findings: readonly Finding[],
  replace: (text: string, match: Match) => string,
): unknown {
  if (findings.length === 0) return body;
  const matchesByText = new Map<string, Match[]>();
  for (const { span, rule } of findings) {
    if (!span) continue;
    const matches = matchesByText.get(span.text) ?? [];
    matches.push({ start: span.start, end: span.end, rule });
    matchesByText.set(span.text, matches);
  }
  const masked = new Map(
    [...matchesByText].map(([text, matches]) => [text, splice(text, matches, (match) => replace(text, match))]),
  );
  return rewriteStrings(body, scanned.layout, (text) => masked.get(text) ?? text);
}
