import type { RecordedDetection } from "../audit/record.js";
import { ACTIONS } from "../config/actions.js";
import type { Destination } from "../detectors/finding.js";
import { printable } from "../util/printable.js";
import type { Decision } from "./decide.js";
import type { Inspected } from "./evaluation.js";
import { narrowestScope } from "./exception-scope.js";
import { phaseOf } from "./message.js";
import { HIDDEN, type Scrub } from "./scrub.js";
import { spanText } from "./text-findings.js";

// A record stays small however large its message is.
const NAME_CHARS = 200;
const TEXT_CHARS = 1000;
const MAX_DESTINATIONS = 20;
const MAX_DETECTIONS = 50;
const MAX_DECISIONS_READ = 1000;

/** The strictest first, each kind of finding once. `omitsStops` says that one which stops the message did not fit. */
export function describeDecisions(
  inspected: Inspected,
  scrub: Scrub,
): { detections: RecordedDetection[]; omitsStops: boolean } {
  const described = new Map<string, RecordedDetection>();
  const rank = ({ action, enforced }: Decision): number => 2 * ACTIONS.indexOf(action) + (enforced ? 1 : 0);
  const ranked = inspected.decisions.toSorted((a, b) => rank(b) - rank(a));
  let read = 0;
  for (const decision of ranked.slice(0, MAX_DECISIONS_READ)) {
    const detection = describeDecision(decision, inspected, scrub);
    described.set(JSON.stringify(detection), detection);
    read++;
    if (described.size === MAX_DETECTIONS) break;
  }
  const omitsStops = hasOtherStops(ranked.slice(read), ranked.slice(0, read), inspected);
  const detections = [...described.values()];
  // Exceptions for only some of the stops would not let the message through.
  return {
    detections: omitsStops ? detections.map(({ when: _when, scope: _scope, ...rest }) => rest) : detections,
    omitsStops,
  };
}

function hasOtherStops(omitted: readonly Decision[], shown: readonly Decision[], { identity }: Inspected): boolean {
  if (!omitted.some(wouldStop)) return false;
  const seen = new Set(shown.map(({ finding }) => identity.ofFinding(finding)));
  return omitted.some((decision) => wouldStop(decision) && !seen.has(identity.ofFinding(decision.finding)));
}

/** Also in audit-only mode, where nothing is stopped. */
function wouldStop({ action, enforced = action }: Decision): boolean {
  return enforced === "block" || enforced === "ask";
}

function describeDecision(decision: Decision, inspected: Inspected, scrub: Scrub): RecordedDetection {
  const { finding, action, enforced, answer, allowance, isExcepted, basis, floor } = decision;
  const { detection, rule, why, argument, subject, source, variable, destination } = finding;
  const isCall = phaseOf(inspected.message) === "call";
  const isInstruction = detection === "prompt_injection_marker" || detection === "tool_poisoning";
  const matched = subject?.text ?? (isInstruction ? spanText(finding) : undefined);
  const isNoticed = wouldStop(decision) || action === "warn";
  const { when, ...scope } = (isNoticed && !floor && narrowestScope(finding, inspected, scrub)) || {};
  return {
    type: detection,
    rule,
    action,
    matched: source ? undefined : matched === undefined ? HIDDEN : scrub(matched, TEXT_CHARS),
    matched_source: source && scrub(source.label, TEXT_CHARS),
    source_call_id: source?.callId,
    // In a result the names are the server's own text, which must not reach the model inside our refusal.
    argument: isCall && argument ? scrub(argument, NAME_CHARS) : undefined,
    why: [why, finding.loss && `It would take ${scrub(finding.loss, TEXT_CHARS)}.`, basis && printable(basis)]
      .filter(Boolean)
      .join(" "),
    variable: variable && (isCall || isNoticed) ? scrub(variable, NAME_CHARS) : undefined,
    destination: destination && describeDestinations(destination, scrub),
    when,
    scope: Object.values(scope).some(Boolean) ? scope : undefined,
    by_exception: isExcepted,
    enforced_action: enforced,
    answer,
    allowance,
  };
}

function describeDestinations(destinations: readonly Destination[], scrub: Scrub): string[] {
  const names = destinations.slice(0, MAX_DESTINATIONS).map(({ kind, name }) => {
    const shown = scrub(name, TEXT_CHARS);
    const at = name.lastIndexOf("@");
    // Of an address that is itself tainted, the domain still says where the value goes.
    return kind === "recipient" && shown === HIDDEN && at !== -1 ? HIDDEN + scrub(name.slice(at), NAME_CHARS) : shown;
  });
  const more = destinations.length - names.length;
  return more > 0 ? [...names, `and ${more} more`] : names;
}
