import type { RecordedDetection } from "../audit/record.js";
import { printable } from "../util/printable.js";
import { type Call, isStopping } from "./calls.js";
import { exceptionCaveat, exceptionLines, findingFacts, nameFinding } from "./findings.js";
import { shorten } from "./format.js";
import { paint } from "./screen.js";

const MAX_REASON_LENGTH = 400;

/** Why a record was blocked, or would have been, and how to allow it: lines for a terminal. */
export function explainBlock(record: Call): string[] {
  const reasons = new Set(record.detections.filter(isStopping).flatMap(explainFinding));
  return [...reasons, ...advice(record)];
}

function explainFinding(detection: RecordedDetection): string[] {
  const facts = findingFacts(detection).map((fact) => `  ${shorten(fact, MAX_REASON_LENGTH)}`);
  return [nameFinding(detection), ...facts].map(printable);
}

function advice(record: Call): string[] {
  const exceptions = exceptionLines(record).map((line) => `  ${paint("cyan", line)}`);
  if (exceptions.length > 0) return [paint("dim", "To allow it, add under exceptions:"), ...exceptions];
  const caveat = exceptionCaveat(record);
  return caveat === undefined ? [] : [paint("dim", printable(caveat))];
}
