import type { LogFile } from "./files.js";
import { type Line, readLines, readLinesBackwards } from "./lines.js";
import type { AuditEntry, Phase, RecordedDetection, Targets, Verdict } from "./record.js";

export const VERDICTS: readonly Verdict[] = ["allowed", "warned", "blocked", "error"];
export const TARGET_KINDS = ["paths", "hosts", "commands", "tables", "unclassified"] as const;

const PHASES: readonly Phase[] = ["call", "result", "notice", "event"];
const OPTIONAL_TEXTS = [
  "matched",
  "matched_source",
  "source_call_id",
  "argument",
  "why",
  "when",
  "enforced_action",
  "answer",
];

/** What readers use of a record. Each field has its type, whatever the line held. */
export interface LoggedRecord extends Omit<AuditEntry, "event" | "details" | "risk_score" | "result_hash"> {
  readonly ts: string;
  readonly event: string;
  /** Null in the Python original's records. */
  readonly seq: number | null;
}

export type JsonObject = Readonly<Record<string, unknown>>;

export interface LogLine extends Line {
  readonly file: LogFile;
  /** Counted from 1. Unknown if reading began in the middle of the file. */
  readonly number: number | undefined;
}

/** Every line that is not blank, from an offset in one file. */
export function* logLines(file: LogFile, from = 0): Generator<LogLine> {
  let count = 0;
  for (const { bytes, end, terminated } of readLines(file.fd, from, file.size)) {
    count++;
    if (bytes.length > 0) yield { bytes, end, terminated, file, number: from === 0 ? count : undefined };
  }
}

/** The offset in each file at which the last `count` matching records begin. */
export function findLast(
  files: readonly LogFile[],
  count: number,
  matches: (record: LoggedRecord) => boolean,
): number[] {
  const offsets = files.map((file) => file.size);
  let wanted = count;
  for (const [index, file] of [...files.entries()].reverse()) {
    for (const { bytes, end } of readLinesBackwards(file.fd, file.size)) {
      if (wanted === 0) return offsets.with(index, end);
      const record = toRecord(parseObject(bytes));
      if (record !== undefined && matches(record)) wanted--;
    }
    offsets[index] = 0;
  }
  return offsets;
}

export function parseObject(line: Buffer): JsonObject | undefined {
  // Exceptions are slow, and a file that is no log would raise one for each line.
  if (line[0] !== 0x7b) return undefined;
  try {
    return JSON.parse(line.toString());
  } catch {
    return undefined;
  }
}

/** Gives undefined for what is not a record. */
export function toRecord(raw: JsonObject | undefined): LoggedRecord | undefined {
  const verdict = VERDICTS.find((known) => known === raw?.verdict);
  if (raw === undefined || verdict === undefined) return undefined;
  return {
    ts: text(raw.ts),
    seq: typeof raw.seq === "number" ? raw.seq : null,
    session_id: text(raw.session_id),
    parent_run_id: text(raw.parent_run_id) || null,
    call_id: text(raw.call_id) || null,
    // The original has no phases, but marks its results in this way.
    phase: PHASES.find((known) => known === raw.phase) ?? (raw.args_summary === "[output]" ? "result" : "call"),
    event: text(raw.event),
    server: text(raw.server),
    tool: text(raw.tool),
    args_summary: text(raw.args_summary),
    targets: toTargets(raw.targets),
    detections: Array.isArray(raw.detections) ? raw.detections.filter(isObject).map(toDetection) : [],
    verdict,
    scan_skipped: text(raw.scan_skipped) || null,
    duration_ms: typeof raw.duration_ms === "number" ? raw.duration_ms : null,
  };
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function toTargets(raw: unknown): Targets {
  const targets: Record<string, string[]> = {};
  if (!isObject(raw)) return targets;
  for (const kind of TARGET_KINDS) {
    const list = raw[kind];
    if (Array.isArray(list)) targets[kind] = list.filter((item) => typeof item === "string");
  }
  return targets;
}

function toDetection(raw: JsonObject): RecordedDetection {
  const detection: Record<string, string> = { type: text(raw.type), rule: text(raw.rule), action: text(raw.action) };
  for (const key of OPTIONAL_TEXTS) if (typeof raw[key] === "string") detection[key] = raw[key];
  return detection as unknown as RecordedDetection;
}

function text(value: unknown): string {
  return typeof value === "string" ? value : "";
}
