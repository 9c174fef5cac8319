import type { AuditEntry } from "../../src/audit/record.js";

export function entry(fields: Partial<AuditEntry> = {}): AuditEntry {
  return {
    session_id: "5b0c1f6e-8a53-4d0e-9f43-6c2f0f1d7a11",
    parent_run_id: null,
    call_id: "call-1",
    phase: "call",
    server: (fields.tool ?? "fs").split("__")[0],
    tool: "fs__read_text_file",
    args_summary: '{"path":"/srv/app/a.txt"}',
    targets: { paths: ["/srv/app/a.txt"] },
    detections: [],
    verdict: "allowed",
    risk_score: "low",
    scan_skipped: null,
    result_hash: null,
    duration_ms: null,
    ...fields,
  };
}

export function resultOf(call: AuditEntry, fields: Partial<AuditEntry> = {}): AuditEntry {
  const clean = { detections: [], verdict: "allowed", result_hash: "5e".repeat(32), duration_ms: 12 } as const;
  return { ...call, phase: "result", args_summary: "[output]", targets: {}, ...clean, ...fields };
}

export function answered(fields: Partial<AuditEntry>, result: Partial<AuditEntry> = {}): AuditEntry[] {
  const call = entry(fields);
  return [call, resultOf(call, result)];
}

export function blockedCommand(command: string, fields: Partial<AuditEntry> = {}): AuditEntry {
  const found = { type: "dangerous_command", rule: "rm_rf", action: "block", matched: command, when: command };
  return entry({
    tool: "shell__run",
    args_summary: JSON.stringify({ command }),
    targets: { commands: [command] },
    detections: [{ ...found, argument: "command", why: "It deletes a folder and everything in it." }],
    verdict: "blocked",
    risk_score: "high",
    ...fields,
  });
}

export function blockedLeak(source: string, sourceCall: string, fields: Partial<AuditEntry> = {}): AuditEntry {
  const found = { type: "taint_leak", rule: "external_sinks", action: "block", argument: "text" };
  const why = "It carries a value from a sensitive source.";
  return entry({
    tool: "slack__post_message",
    args_summary: '{"channel":"#deploys","text":"Staging login is [REDACTED]"}',
    targets: {},
    detections: [{ ...found, why, matched_source: source, source_call_id: sourceCall }],
    verdict: "blocked",
    risk_score: "high",
    ...fields,
  });
}

export function runStart(): AuditEntry {
  const summary = "Started with fs, shell";
  return entry({
    phase: "event",
    event: "run_start",
    call_id: null,
    server: "",
    tool: "",
    targets: {},
    args_summary: summary,
  });
}

/** A line as the Python original writes it. */
export function originalLine(fields: Record<string, unknown> = {}): string {
  const { call_id, phase, targets, duration_ms, ...shared } = entry();
  const record = { ...shared, ts: "2026-05-01T10:00:00.173702+00:00", ...fields };
  return `{${Object.entries(record)
    .map(([key, value]) => `"${key}": ${JSON.stringify(value)}`)
    .join(", ")}}`;
}
