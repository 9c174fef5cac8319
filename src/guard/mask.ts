import type { Finding, Span } from "../detectors/finding.js";
import { linesOf, mergeSpans, splice } from "../detectors/spans.js";
import { possibleSourcesOf } from "../taint/files/named-files.js";
import type { Issued } from "../taint/placeholders.js";
import { getOrMake } from "../util/lazy.js";
import type { Inspected } from "./evaluation.js";
import type { Inspection } from "./inspection.js";
import { watchCopies, watchSources } from "./masked-files.js";
import type { SessionState } from "./session.js";
import { rewriteStrings } from "./strings.js";

type RuleSpan = Span & { readonly rule: string };

/** Applies the decisions whose action is `redact`, and starts to watch the files that the secrets came from. */
export function mask({ message, inspection, decisions, rules }: Inspected, session: SessionState): unknown {
  const findings = decisions.filter(({ action }) => action === "redact").map(({ finding }) => finding);
  if (message.kind === "result") watchCopies(inspection.context, { rules, session });
  if (findings.length === 0) return inspection.body;
  // Only what was read in a result has an origin to be restored to.
  const readBy = message.kind === "result" ? inspection.context : undefined;
  const issuedByTag = new Map<string, Issued>();
  const body = maskSpans(inspection, findings, (text, match) => {
    const issued = session.placeholders.issue(readBy, text, match);
    issuedByTag.set(issued.tag, issued);
    return issued.placeholder;
  });
  if (readBy) {
    const texts = new Set(findings.flatMap(({ span }) => span?.text ?? []));
    const sources = possibleSourcesOf(readBy, texts, message.call.paths?.bases ?? []);
    watchSources(sources, issuedByTag, inspection.scanned, { rules, session });
  }
  return body;
}

/** Replaces the findings' spans wherever their text stands in the message: line by line, so that it keeps its lines. */
export function maskSpans(
  { body, scanned }: Inspection,
  findings: readonly Finding[],
  replace: (text: string, match: RuleSpan) => string,
): unknown {
  if (findings.length === 0) return body;
  const matchesByText = new Map<string, RuleSpan[]>();
  for (const { span, rule } of findings) {
    if (span) getOrMake(matchesByText, span.text, () => []).push({ start: span.start, end: span.end, rule });
  }
  const masked = new Map<string, string>();
  for (const [text, matches] of matchesByText) {
    const lines = mergeSpans(matches.sort((a, b) => a.start - b.start)).flatMap((match) => linesOf(text, match));
    masked.set(
      text,
      splice(text, lines, (line) => replace(text, line)),
    );
  }
  return rewriteStrings(body, scanned.layout, (text) => masked.get(text) ?? text);
}
