import type { Finding, Span } from "../detectors/finding.js";
import type { ScannedText } from "../taint/call-context.js";
import { isWeakPassword } from "../taint/destinations/everyday.js";
import type { Outgoing } from "../taint/destinations/judge.js";
import type { StoredValue } from "../taint/store.js";
import type { GuardFinding } from "./inspection.js";
import type { FileInputs } from "./masked-files.js";
import { spanText } from "./text-findings.js";

/** A value in a call or a file, and the finding that it raises unless it goes where it belongs. */
export interface Suspect {
  readonly finding: GuardFinding;
  readonly outgoing: Outgoing;
  readonly isCredential: boolean;
  /** True for a tainted value that is also a typed secret, or a restored one. */
  readonly isSecret?: boolean;
}

const TAINTED = {
  detection: "taint_leak",
  rule: "external_sinks",
  why: "This call would send out a sensitive value that was read earlier.",
} as const;

/** For a typed secret or a placeholder. If it was read, the finding says where. */
export function secretSuspect(finding: GuardFinding, { rules, session }: FileInputs): Suspect {
  const value = spanText(finding) ?? "";
  // A long value is remembered in pieces.
  const isKnown = session.taint.find(value).some(({ start, end }) => end - start === value.length);
  const stored = isKnown ? session.taint.matches(value)[0]?.stored : undefined;
  const kind = finding.placeholder ? "placeholder" : "secret";
  const format = finding.placeholder ? rules.scanner.scan(value).secrets[0]?.rule : finding.rule;
  return {
    finding: stored ? { ...finding, ...provenanceOf(stored), variable: stored.name ?? finding.variable } : finding,
    outgoing: { value, kind, format, origins: stored?.sources ?? [] },
    isCredential: true,
  };
}

/** The tainted values in a text. One that lies inside another, as a password does in its whole file, counts too. */
export function taintedSuspects({ text, name, scan }: ScannedText, { session }: FileInputs): Suspect[] {
  let next = 0;
  return session.taint.matches(text).map(({ start, end, stored }) => {
    while ((scan.secrets[next]?.end ?? Infinity) <= start) next++;
    const secret = overlapping(scan.secrets[next], end);
    const value = text.slice(start, end);
    const { isCredential, maskedAs, sources } = stored;
    const isEveryday = !maskedAs && !secret && (isWeakPassword(value) || sources.every(({ isCode }) => isCode));
    const kind = isCredential && !isEveryday ? "credential" : "sensitive";
    return {
      finding: { ...TAINTED, argument: name, span: { text, start, end }, ...provenanceOf(stored) },
      outgoing: {
        value,
        kind,
        format: secret && secret.start <= start && end <= secret.end ? secret.rule : undefined,
        origins: sources,
      },
      isCredential,
      isSecret: secret !== undefined || session.placeholders.hasIssued(value),
    };
  });
}

function overlapping<Match extends Span>(match: Match | undefined, end: number): Match | undefined {
  return match && match.start < end ? match : undefined;
}

function provenanceOf({ name, sources: [{ label, callId, file }] }: StoredValue): Pick<Finding, "source" | "variable"> {
  return { source: { label, callId, file }, variable: name };
}
