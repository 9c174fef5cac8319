import { randomUUID } from "node:crypto";
import { type Author, type EventFacts, eventEntry } from "../audit/event.js";
import type { AuditEntry, Risk } from "../audit/record.js";
import { type AuditFields, verdictOf } from "./audit-fields.js";
import { type CallEnding, type Message, phaseOf } from "./message.js";

export interface SessionLogOptions {
  /** Left out for a dry run, such as `check`, which records nothing. */
  readonly audit?: { append(entry: AuditEntry): Promise<void> };
  readonly runId?: string | undefined;
  /** Tells the user something outside the protocol. The line is masked, but not escaped. */
  stderr(line: string): void;
}

const RISKS = { allowed: "low", warned: "medium", blocked: "high" } as const satisfies Record<string, Risk>;
const NEVER_SENT: CallEnding = { failed: true, durationMs: 0 };

/** Writes one session's records. */
export class SessionLog {
  readonly stderr: SessionLogOptions["stderr"];
  readonly #audit: SessionLogOptions["audit"];
  #author: Author;

  constructor({ audit, runId, stderr }: SessionLogOptions) {
    this.stderr = stderr;
    this.#audit = audit;
    this.#author = { session_id: randomUUID(), parent_run_id: runId ?? null };
  }

  /** Names the client in every record from now on. */
  nameClient(client: string): void {
    this.#author = { ...this.#author, client };
  }

  /** The same log, for a session that a client has named. */
  forSession(client: string, id: string): SessionLog {
    const log = new SessionLog({ audit: this.#audit, stderr: this.stderr });
    log.#author = { ...this.#author, session_id: id, client };
    return log;
  }

  /** Rejects if the record cannot be written. */
  message(message: Message, { tool, summary, targets, detections, isCut, resultHash }: AuditFields): Promise<void> {
    const outcome = endingOf(message);
    const verdict = verdictOf(detections);
    const { session_id, parent_run_id, client } = this.#author;
    return this.#append({
      session_id,
      parent_run_id,
      client,
      call_id: message.call.id,
      phase: phaseOf(message),
      server: message.call.server,
      tool,
      args_summary: summary,
      targets,
      detections,
      verdict: outcome?.failed && verdict !== "blocked" ? "error" : verdict,
      risk_score: RISKS[verdict],
      scan_skipped: isCut ? "size_limit" : null,
      result_hash: resultHash,
      duration_ms: outcome ? Math.round(outcome.durationMs * 100) / 100 : null,
    });
  }

  /** No message waits for an event, so one that cannot be written is only reported. */
  event(facts: EventFacts): void {
    this.#append(eventEntry(this.#author, facts)).catch((error: Error) => this.stderr(error.message));
  }

  /** An event that the user should also see at once. */
  warn(facts: EventFacts): void {
    this.stderr(facts.summary);
    this.event(facts);
  }

  #append(entry: AuditEntry): Promise<void> {
    return this.#audit?.append(entry) ?? Promise.resolve();
  }
}

function endingOf(message: Message): CallEnding | undefined {
  if (message.kind === "unrouted") return message.findings.length === 0 ? NEVER_SENT : undefined;
  return "outcome" in message ? message.outcome : undefined;
}
