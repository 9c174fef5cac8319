import type { LeakPath } from "./builder.js";
import { describeTarget, wasRefused } from "./calls.js";
import { formatMoment } from "./format.js";

export interface LeakStep {
  readonly label: string;
  readonly subject: string;
  /** The tool, time and id of the call, as far as they are known. */
  readonly facts: readonly string[];
}

/** Where a leaked value was read and where it was sent, as raw text. */
export function leakSteps({ source, detection, call, count }: LeakPath): [read: LeakStep, sent: LeakStep] {
  const sourceId = detection.source_call_id === undefined ? [] : [`call ${detection.source_call_id}`];
  const sinkId = call.call_id === null ? [] : [`call ${call.call_id}`];
  const outcome = wasRefused(call) ? "Stopped" : detection.action === "redact" ? "Masked" : "Let through";
  return [
    {
      label: "Read",
      subject: detection.matched_source ?? "",
      facts: [...(source === undefined ? [] : [source.tool, formatMoment(source.ts)]), ...sourceId],
    },
    {
      label: outcome,
      subject: describeTarget(call),
      facts: [call.tool, formatMoment(call.ts), ...sinkId, ...(count > 1 ? [`${count} times`] : [])],
    },
  ];
}
