import type { RecordedDetection } from "../audit/record.js";
import { type Call, wasRefused } from "./calls.js";
import { formatMoment } from "./format.js";
import type { Latest } from "./latest.js";
import { repeatKey } from "./targets.js";

export interface LoggedLeak {
  readonly call: Call;
  readonly detection: RecordedDetection;
  /** Where the value was read, or the file that was sent by name. */
  readonly from: string;
}

export type LeakSource = Pick<Call, "ts" | "tool">;

/** Where a value was read, and where it was sent. */
export interface LeakPath extends LoggedLeak {
  readonly count: number;
  /** Missing if the call that read it is out of reach, or there was none. */
  readonly source: LeakSource | undefined;
}

export interface LeakStep {
  readonly label: string;
  readonly subject: string;
  readonly hosts: readonly string[];
  /** The tool and time of the call, as far as they are known. */
  readonly facts: readonly string[];
  readonly callId: string | undefined;
}

/** Several values from one source make one leak. */
export function leaksOf(call: Call): LoggedLeak[] {
  const leaks: LoggedLeak[] = [];
  for (const detection of call.detections) {
    const from = detection.matched_source ?? (isFileSentByName(detection) ? detection.matched : undefined);
    if (from !== undefined && !leaks.some((leak) => leak.from === from)) leaks.push({ call, detection, from });
  }
  return leaks;
}

/** Oldest first, with repeats folded. */
export function leakPaths(
  leaks: Latest<LoggedLeak>,
  findSource: (callId: string) => LeakSource | undefined,
): LeakPath[] {
  return leaks
    .groups(({ call, from }) => repeatKey(call) + from)
    .map(({ latest, count }) => {
      const id = latest.detection.source_call_id;
      return { ...latest, count, source: id === undefined ? undefined : findSource(id) };
    });
}

/** The two ends of a leak, as raw text. */
export function leakSteps({ from, source, detection, call, count }: LeakPath): [read: LeakStep, sent: LeakStep] {
  const byName = isFileSentByName(detection);
  const sourceFacts = source === undefined ? [] : [source.tool, formatMoment(source.ts)];
  return [
    {
      label: byName ? "File" : "Read",
      subject: from,
      hosts: [],
      facts: byName ? ["sent by name"] : sourceFacts,
      callId: detection.source_call_id,
    },
    {
      label: wasRefused(call) ? "Stopped" : detection.action === "redact" ? "Masked" : "Let through",
      // Whole, since any argument may name the recipient.
      subject: call.targets.commands?.join("; ") ?? call.args_summary,
      hosts: call.targets.hosts ?? [],
      facts: [call.tool, formatMoment(call.ts), ...(count > 1 ? [`${count} times`] : [])],
      callId: call.call_id ?? undefined,
    },
  ];
}

function isFileSentByName({ type, rule }: RecordedDetection): boolean {
  return type === "taint_leak" && rule === "sensitive_file";
}
