export const FORMAT_VERSION = 1;

export const VERDICTS = ["allowed", "warned", "blocked", "error"] as const;

export type Verdict = (typeof VERDICTS)[number];
export type Risk = "low" | "medium" | "high";

/**
 * A call has a `call` record and, if it was forwarded, a `result` record with the same `call_id`.
 * A `notice` is a finding outside any call, such as in a tool's definition. An `event` is about the guard itself.
 */
export type Phase = "call" | "result" | "notice" | "event";

export type EventName =
  | "run_start"
  | "run_end"
  | "config_applied"
  | "config_needs_restart"
  | "config_rejected"
  | "kill_switch_on"
  | "kill_switch_off"
  | "server_problem"
  | "placeholder_restored"
  | "state_damaged"
  | "torn_line"
  | "records_missing"
  | "records_expired";

/** The keys that, beside `when`, narrow an exception to one finding. */
export interface ExceptionScope {
  readonly to?: readonly string[];
  readonly from?: string;
  readonly variable?: string;
  readonly fingerprint?: string;
}

export interface RecordedDetection {
  readonly type: string;
  readonly rule: string;
  /** What really happened: `block`, `warn`, `redact` or `allow`. */
  readonly action: string;
  readonly matched?: string;
  /** For a leak: where the value was read, and in which call. */
  readonly matched_source?: string;
  readonly source_call_id?: string;
  readonly argument?: string;
  readonly why?: string;
  /** For a secret or a leak: the name that the value stood under, and where it would have gone. */
  readonly variable?: string;
  readonly destination?: readonly string[];
  /** The `when` of an exception that covers this subject and no other. */
  readonly when?: string;
  readonly scope?: ExceptionScope;
  /** Set if one of the config's exceptions gave it its action. */
  readonly by_exception?: true;
  /** In audit-only mode: the action that enforcing would have taken. */
  readonly enforced_action?: string;
  /** For `ask`: how the question ended. `client` hands it to the client's prompt, and a result shows a yes. */
  readonly answer?: "once" | "run" | "deny" | "timeout" | "withdrawn" | "client" | "unanswered";
  /** Set if `agent-guard allow` let it through: the id of the stopped call that the user was shown. */
  readonly allowance?: string;
}

/** Empty lists are left out. */
export interface Targets {
  readonly paths?: readonly string[];
  /** Those of `paths` that the call changes or removes. */
  readonly writes?: readonly string[];
  readonly hosts?: readonly string[];
  readonly commands?: readonly string[];
  readonly tables?: readonly string[];
  readonly unclassified?: readonly string[];
}

/** What a writer supplies. All of its text is already masked. */
export interface AuditEntry {
  readonly session_id: string;
  readonly parent_run_id: string | null;
  /** The client that made the call, such as `claude-code`. */
  readonly client?: string;
  readonly call_id: string | null;
  readonly phase: Phase;
  readonly event?: EventName;
  /** Facts about an event, such as the version and the servers of a run. */
  readonly details?: Readonly<Record<string, unknown>>;
  readonly server: string;
  /** The full `server__tool` name, or a method such as `resources/read`. Empty for an event. */
  readonly tool: string;
  /** The arguments in short; `[output]` for a result; one line of explanation for an event. */
  readonly args_summary: string;
  readonly targets: Targets;
  readonly detections: readonly RecordedDetection[];
  readonly verdict: Verdict;
  readonly risk_score: Risk;
  readonly scan_skipped: string | null;
  readonly result_hash: string | null;
  readonly duration_ms: number | null;
}

/** One line of the log. */
export interface AuditRecord extends AuditEntry {
  readonly v: typeof FORMAT_VERSION;
  readonly ts: string;
  /** On the first record after a rotation, so that the start of a file can be told from a cut. */
  readonly rotated?: true;
  /** Beside `rotated`: this file's number among those that were kept, so that the loss of the oldest shows. */
  readonly segment?: number;
  readonly seq: number;
  readonly prev_hash: string;
  readonly hash: string;
}
