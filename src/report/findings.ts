import type { LoggedRecord } from "../audit/read.js";
import type { RecordedDetection } from "../audit/record.js";
import { printable } from "../util/printable.js";
import { stops } from "./calls.js";
import { exceptionLine } from "./exception.js";
import { shorten } from "./format.js";
import { paint } from "./terminal.js";

const MAX_REASON_LENGTH = 400;

export function nameFinding({ type, rule }: RecordedDetection): string {
  return rule === "" ? type : `${type} (${rule})`;
}

/**
 * The `exceptions` items that together would let a record through. None for the Python guard's records: its rules
 * differ.
 */
export function exceptionLines({ tool, detections, seq }: LoggedRecord): string[] {
  const lines: string[] = [];
  for (const detection of seq === null ? [] : detections) {
    const line = stops(detection) ? exceptionLine(tool, detection) : undefined;
    if (line !== undefined) lines.push(line);
  }
  return lines.length > 1 ? [...new Set(lines)] : lines;
}

/** Why a record was blocked, or would have been, and how to allow it: lines for a terminal. */
export function explainBlock(record: LoggedRecord): string[] {
  const reasons = new Set(record.detections.filter(stops).flatMap(explainFinding));
  const exceptions = exceptionLines(record).map((line) => `  ${paint("cyan", line)}`);
  const advice = exceptions.length > 0 ? [paint("dim", "To allow it, add under exceptions:"), ...exceptions] : [];
  return [...reasons, ...advice];
}

/** Sentences about a finding, as raw text. */
export function findingFacts(detection: RecordedDetection): string[] {
  const { rule, why, matched, when, matched_source: source, source_call_id: sourceCall, answer } = detection;
  const facts = [
    why,
    source !== undefined && `Read from ${source}${sourceCall ? ` in call ${sourceCall}` : ""}.`,
    source === undefined && matched !== when && matched !== rule && matched && `Matched: ${matched}`,
    answer === "deny" && "You were asked, and said no.",
    answer === "timeout" && "You were asked, and no answer came in time.",
  ];
  return facts.flatMap((fact) => (fact ? [shorten(fact, MAX_REASON_LENGTH)] : []));
}

function explainFinding(detection: RecordedDetection): string[] {
  const title = `${nameFinding(detection)}${detection.argument ? ` in ${detection.argument}` : ""}`;
  return [title, ...findingFacts(detection).map((fact) => `  ${fact}`)].map(printable);
}
