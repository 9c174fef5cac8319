import type { Finding, Span } from "../detectors/finding.js";
import { isInSignedLink } from "../detectors/text/secrets/public.js";
import type { ScannedText } from "../taint/call-context.js";
import { isWeakPassword } from "../taint/destinations/everyday.js";
import type { Outgoing } from "../taint/destinations/judge.js";
import type { StoredValue } from "../taint/store.js";
import type { GuardFinding } from "./inspection.js";
import { isOfOtherLayer } from "./layers/scanner.js";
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

const AWS_KEY_ID = /^A[KS]IA[A-Z\d]{16}$/;

/** For a typed secret or a placeholder. If it was read, the finding says where. */
export function secretSuspect(finding: GuardFinding, { session }: FileInputs): Suspect {
  const value = spanText(finding) ?? "";
  // A long value is remembered in pieces.
  const isKnown = session.taint.find(value).some(({ start, end }) => end - start === value.length);
  const stored = isKnown ? session.taint.matches(value)[0]?.stored : undefined;
  const kind = finding.placeholder ? "placeholder" : "secret";
  return {
    finding: stored ? { ...finding, ...provenanceOf(stored), variable: stored.name ?? finding.variable } : finding,
    outgoing: { value, kind, origins: stored?.sources ?? [] },
    isCredential: true,
  };
}

/** The tainted values in a text. One that lies inside another, as a password does in its whole file, counts too. */
export function taintedSuspects({ text, name, scan }: ScannedText, { session }: FileInputs): Suspect[] {
  // A typed secret's finding may stand in for this one. Another layer's must not, since it may be the milder.
  const secrets = scan.secrets.filter((secret) => !isOfOtherLayer(secret));
  let next = 0;
  // A presigned link names the key that signed it. Any other value could be smuggled out in the same place.
  const isSigner = ({ start, end }: Span): boolean =>
    AWS_KEY_ID.test(text.slice(start, end)) && isInSignedLink(text, start);
  const matches = session.taint.matches(text).filter((match) => !isSigner(match));
  return matches.map(({ start, end, stored }) => {
    while ((secrets[next]?.end ?? Infinity) <= start) next++;
    const isTyped = (secrets[next]?.start ?? Infinity) < end;
    const value = text.slice(start, end);
    const { isCredential, maskedAs, sources } = stored;
    const isEveryday = !maskedAs && !isTyped && (isWeakPassword(value) || sources.every(({ isCode }) => isCode));
    const kind = isCredential && !isEveryday ? "credential" : "sensitive";
    return {
      finding: { ...TAINTED, argument: name, span: { text, start, end }, ...provenanceOf(stored) },
      outgoing: { value, kind, origins: sources },
      isCredential,
      isSecret: isTyped || session.placeholders.hasIssued(value),
    };
  });
}

function provenanceOf({ name, sources: [{ label, callId, file }] }: StoredValue): Pick<Finding, "source" | "variable"> {
  return { source: { label, callId, file }, variable: name };
}
