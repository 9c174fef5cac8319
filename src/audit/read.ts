import { attempt } from "../util/errors.js";
import { isObject, type JsonObject } from "../util/json-value.js";
import { type Line, readLines, readLinesBackwards } from "./lines.js";
import type { LogFile } from "./log-file.js";
import {
  type AuditRecord,
  type ExceptionScope,
  type Phase,
  type RecordedDetection,
  type Targets,
  VERDICTS,
} from "./record.js";

const PHASES: readonly Phase[] = ["call", "result", "notice", "event"];

type Unread = "v" | "details" | "risk_score" | "result_hash" | "segment" | "rotated" | "prev_hash" | "hash";

/** What readers use of a record. Each field has its type, whatever the line held. */
export interface LoggedRecord extends Omit<AuditRecord, Unread | "event" | "seq"> {
  readonly event: string;
  /** Null in the Python original's records. */
  readonly seq: number | null;
  /** The whole record, as logged. */
  readonly json: string;
}

export interface LogLine extends Line {
  readonly file: LogFile;
  /** Counted from 1. Unknown if reading began in the middle of the file. */
  readonly number: number | undefined;
}

/** A file from an offset to its end. */
export interface Stretch {
  readonly file: LogFile;
  readonly from: number;
}

/** Every line that is not blank, from an offset in one file. */
export function* logLines(file: LogFile, from = 0): Generator<LogLine> {
  let count = 0;
  for (const { bytes, end, terminated } of readLines(file, from)) {
    count++;
    if (bytes.length > 0) yield { bytes, end, terminated, file, number: from === 0 ? count : undefined };
  }
}

/** The stretches that hold the last `count` matching records. Older files are not read. */
export function findLast(
  files: readonly LogFile[],
  count: number,
  matches: (record: LoggedRecord) => boolean,
): Stretch[] {
  const stretches: Stretch[] = [];
  let wanted = count;
  for (const file of files.toReversed()) {
    for (const { bytes, end } of readLinesBackwards(file)) {
      if (wanted === 0) return [{ file, from: end }, ...stretches];
      const record = toRecord(bytes.toString());
      if (record !== undefined && matches(record)) wanted--;
    }
    stretches.unshift({ file, from: 0 });
  }
  return stretches;
}

export function parseObject(json: string): JsonObject | undefined {
  // Exceptions are slow, and a file that is no log would raise one for each line.
  return json.startsWith("{") ? attempt(() => JSON.parse(json)) : undefined;
}

/** Gives undefined for what is not a record. */
export function toRecord(json: string, raw = parseObject(json)): LoggedRecord | undefined {
  if (raw === undefined || !isOneOf(VERDICTS, raw.verdict)) return undefined;
  return {
    json,
    ts: text(raw.ts),
    seq: typeof raw.seq === "number" ? raw.seq : null,
    session_id: text(raw.session_id),
    parent_run_id: text(raw.parent_run_id) || null,
    client: optionalText(raw.client),
    call_id: text(raw.call_id) || null,
    phase: isOneOf(PHASES, raw.phase) ? raw.phase : phaseInOriginal(raw),
    event: text(raw.event),
    server: text(raw.server),
    tool: text(raw.tool),
    args_summary: text(raw.args_summary),
    targets: toTargets(raw.targets),
    detections: Array.isArray(raw.detections) ? raw.detections.filter(isObject).map(toDetection) : [],
    verdict: raw.verdict,
    scan_skipped: text(raw.scan_skipped) || null,
    duration_ms: typeof raw.duration_ms === "number" ? raw.duration_ms : null,
  };
}

function isOneOf<T>(known: readonly T[], value: unknown): value is T {
  return known.includes(value as T);
}

/** The original has no phases. It leaves the summary empty for a failure, a remark of its own or the kill switch. */
function phaseInOriginal({ args_summary, verdict }: JsonObject): Phase {
  if (args_summary === "[output]" || verdict === "error") return "result";
  return args_summary === "" && verdict === "warned" ? "notice" : "call";
}

function toTargets(raw: unknown): Targets {
  if (!isObject(raw)) return {};
  return {
    paths: texts(raw.paths),
    writes: texts(raw.writes),
    hosts: texts(raw.hosts),
    commands: texts(raw.commands),
    tables: texts(raw.tables),
  };
}

function toDetection(raw: JsonObject): RecordedDetection {
  return {
    type: text(raw.type),
    rule: text(raw.rule),
    action: text(raw.action),
    matched: optionalText(raw.matched),
    matched_source: optionalText(raw.matched_source),
    source_call_id: optionalText(raw.source_call_id),
    argument: optionalText(raw.argument),
    why: optionalText(raw.why),
    variable: optionalText(raw.variable),
    destination: texts(raw.destination),
    when: optionalText(raw.when),
    scope: isObject(raw.scope) ? toScope(raw.scope) : undefined,
    by_exception: raw.by_exception === true || undefined,
    allowance: optionalText(raw.allowance),
    enforced_action: optionalText(raw.enforced_action),
    answer: optionalText(raw.answer) as RecordedDetection["answer"],
  };
}

function toScope({ to, from, variable, fingerprint }: JsonObject): ExceptionScope {
  return {
    to: texts(to),
    from: optionalText(from),
    variable: optionalText(variable),
    fingerprint: optionalText(fingerprint),
  };
}

function texts(value: unknown): string[] | undefined {
  return Array.isArray(value) ? value.filter((item) => typeof item === "string") : undefined;
}

function optionalText(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

function text(value: unknown): string {
  return typeof value === "string" ? value : "";
}
