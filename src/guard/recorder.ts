import { randomUUID } from "node:crypto";
import type { AuditEntry, EventName, RecordedDetection, Risk, Targets, Verdict } from "../audit/record.js";
import type { Occasion } from "./occasion.js";

export interface Log {
  append(entry: AuditEntry): Promise<void>;
}

/** What a record says of a message, already masked. */
export interface Account {
  readonly tool: string;
  readonly summary: string;
  readonly targets: Targets;
  readonly detections: readonly RecordedDetection[];
  readonly isCut: boolean;
}

const RISKS: Record<Verdict, Risk> = { allowed: "low", error: "low", warned: "medium", blocked: "high" };
const TROUBLE: ReadonlySet<EventName> = new Set([
  "server_problem",
  "config_rejected",
  "config_needs_restart",
  "kill_switch_on",
]);

/** Writes one session's records. */
export class Recorder {
  readonly #log: Log;
  readonly #runId: string | null;
  readonly #sessionId = randomUUID();

  constructor(log: Log, runId: string | undefined) {
    this.#log = log;
    this.#runId = runId ?? null;
  }

  message(
    { phase, server, callId, outcome }: Occasion,
    { tool, summary, targets, detections, isCut }: Account,
  ): Promise<void> {
    const verdict = verdictOf(detections, outcome?.failed ?? false);
    return this.#log.append({
      session_id: this.#sessionId,
      parent_run_id: this.#runId,
      call_id: callId,
      phase,
      server,
      tool,
      args_summary: summary,
      targets,
      detections,
      verdict,
      risk_score: verdict === "error" ? RISKS[verdictOf(detections, false)] : RISKS[verdict],
      scan_skipped: isCut ? "size_limit" : null,
      result_hash: outcome?.hash ?? null,
      duration_ms: outcome ? Math.round(outcome.durationMs * 100) / 100 : null,
    });
  }

  event(event: EventName, summary: string, server = "", details?: AuditEntry["details"]): Promise<void> {
    const verdict = TROUBLE.has(event) ? "warned" : "allowed";
    return this.#log.append({
      session_id: this.#sessionId,
      parent_run_id: this.#runId,
      call_id: null,
      phase: "event",
      event,
      details,
      server,
      tool: "",
      args_summary: summary,
      targets: {},
      detections: [],
      verdict,
      risk_score: RISKS[verdict],
      scan_skipped: null,
      result_hash: null,
      duration_ms: null,
    });
  }
}

function verdictOf(detections: readonly RecordedDetection[], failed: boolean): Verdict {
  if (detections.some(({ action }) => action === "block")) return "blocked";
  if (failed) return "error";
  return detections.some(({ action }) => action === "warn") ? "warned" : "allowed";
}
