import type { RecordedDetection } from "../audit/record.js";
import { type Call, isCall, isStopping, OUTCOME_WORDS, outcomeOf } from "./calls.js";
import { exceptionLine, explainMissingException } from "./exception.js";

const HIDES_TOOL = new Set(["tool_poisoning", "tool_changed"]);

export function nameFinding({ type, rule, argument }: RecordedDetection): string {
  return `${type}${rule === "" ? "" : ` (${rule})`}${argument ? ` in ${argument}` : ""}`;
}

/** What became of a call or a notice, in a few words. */
export function describeOutcome(call: Call): string {
  if (isCall(call)) return OUTCOME_WORDS[outcomeOf(call)];
  const isHidden = call.verdict === "blocked" && call.detections.some(({ type }) => HIDES_TOOL.has(type));
  return isHidden ? "tool hidden" : "outside any call";
}

/**
 * The `exceptions` items that together would let a record through; none unless each of its stops has one. None for the
 * Python guard's records either: its rules differ.
 */
export function exceptionLines({ tool, detections, seq }: Call): string[] {
  const lines: string[] = [];
  for (const detection of seq === null ? [] : detections) {
    if (!isStopping(detection)) continue;
    const line = exceptionLine(tool, detection);
    if (line === undefined) return [];
    lines.push(line);
  }
  return lines.length > 1 ? [...new Set(lines)] : lines;
}

/** Why a record has no `exceptionLines`, if that is because one would be too wide. As raw text. */
export function exceptionCaveat({ detections, seq }: Call): string | undefined {
  return seq === null ? undefined : detections.filter(isStopping).map(explainMissingException).find(Boolean);
}

/** Sentences about a finding, as raw text. */
export function findingFacts(detection: RecordedDetection): string[] {
  const { rule, why, matched, when, matched_source: source, source_call_id: sourceCall, answer } = detection;
  const facts = [
    why,
    source !== undefined && `Read from ${source}${sourceCall ? ` in call ${sourceCall}` : ""}.`,
    source === undefined && matched !== when && matched !== rule && matched && `Matched: ${matched}`,
    detection.variable && `Variable: ${detection.variable}`,
    detection.destination?.length && `Going to: ${detection.destination.join(", ")}`,
    detection.allowance && `You allowed it once, with agent-guard allow ${detection.allowance}.`,
    answer === "unanswered" && "The client brought no answer from you.",
    answer === "once" && "You were asked, and allowed it once.",
    answer === "run" && "You were asked, and allowed it for this run.",
    answer === "deny" && "You were asked, and said no.",
    answer === "timeout" && "You were asked, and no answer came in time.",
  ];
  return facts.flatMap((fact) => fact || []);
}
