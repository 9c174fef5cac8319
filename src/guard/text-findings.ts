import type { Detection, Finding } from "../detectors/finding.js";
import { EMPTY_SCAN } from "../detectors/text/matches.js";
import type { ScannedText } from "../taint/call-context.js";
import type { TaintTracker } from "../taint/tracker.js";
import type { ScannedMessage } from "./scanned-message.js";

interface Scans {
  readonly texts: readonly Omit<ScannedText, "key">[];
}

const CUT: Finding = {
  detection: "scan_incomplete",
  rule: "size_limit",
  why: "The message is longer than the scan limit, and the rest of it was not checked.",
  subject: { kind: "text", text: "limits.max_scan_bytes" },
};

const TAINTED = {
  detection: "sampling_leak",
  rule: "tainted_value",
  why: "A value read from a sensitive source would pass between a server and the model.",
} as const;

/** The same match is a different detection in a call, in a result and in a sampling request. */
export function secretsIn(scanned: Scans, detection: Detection): Finding[] {
  return matchesIn(scanned, "secrets", detection);
}

/** Markers of injection, and word of any text that could not be searched for them. */
export function markersIn(scanned: ScannedMessage, detection: Detection): Finding[] {
  const markers = matchesIn(scanned, "injections", detection);
  return scanned.isCut ? [...markers, CUT] : markers;
}

/** The server writes the prompt and reads the reply, so sampling is a sink in both directions. */
export function samplingLeaksIn(scanned: ScannedMessage, taint: TaintTracker): Finding[] {
  const tainted = scanned.texts.flatMap(({ text, name }) =>
    taint
      .find(text)
      .map(({ start, end, source }) => ({ ...TAINTED, argument: name, span: { text, start, end }, source })),
  );
  return [...tainted, ...secretsIn(scanned, "sampling_leak")];
}

export function spanText({ span }: Finding): string | undefined {
  return span?.text.slice(span.start, span.end);
}

function matchesIn(scanned: Scans, kind: "secrets" | "injections", detection: Detection): Finding[] {
  const findings: Finding[] = [];
  for (const one of scanned.texts) {
    if (one.scan === EMPTY_SCAN) continue;
    for (const match of one.scan[kind]) {
      const { text, name } = one;
      const { rule, why, start, end } = match;
      const finding = { detection, rule, why, argument: name, span: { text, start, end } };
      findings.push("name" in match ? { ...finding, variable: match.name } : finding);
    }
  }
  return findings;
}
