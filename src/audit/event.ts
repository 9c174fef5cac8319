import type { AuditEntry, EventName } from "./record.js";

const WARNINGS: ReadonlySet<EventName> = new Set([
  "config_needs_restart",
  "config_rejected",
  "kill_switch_on",
  "records_missing",
  "server_problem",
  "state_damaged",
  "torn_line",
]);

/** Whose record it is. */
export type Author = Pick<AuditEntry, "session_id" | "parent_run_id" | "client">;

export interface EventFacts {
  readonly event: EventName;
  /** One line of explanation, already masked. */
  readonly summary: string;
  readonly server?: string;
  readonly details?: AuditEntry["details"];
  /** By default, the event's name decides. */
  readonly isWarning?: boolean;
}

export function eventEntry(
  { session_id, parent_run_id, client }: Author,
  { event, summary, server = "", details, isWarning = WARNINGS.has(event) }: EventFacts,
): AuditEntry {
  return {
    session_id,
    parent_run_id,
    client,
    call_id: null,
    phase: "event",
    event,
    details,
    server,
    tool: "",
    args_summary: summary,
    targets: {},
    detections: [],
    verdict: isWarning ? "warned" : "allowed",
    risk_score: isWarning ? "medium" : "low",
    scan_skipped: null,
    result_hash: null,
    duration_ms: null,
  };
}
