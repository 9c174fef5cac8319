import type { LoggedRecord } from "../audit/read.js";
import type { RecordedDetection } from "../audit/record.js";
import type { JsonObject } from "../util/json-value.js";

const FAILURE_LABEL = "[error] ";

export const ACCESSES = ["read", "write"] as const;
export type Access = (typeof ACCESSES)[number];

/** What became of a call. Only a `refused` one never reached its server. */
export type Outcome = "completed" | "failed" | "withheld" | "unanswered" | "refused";

export const OUTCOME_WORDS: Readonly<Record<Outcome, string>> = {
  completed: "ran",
  failed: "failed",
  withheld: "ran, result withheld",
  unanswered: "sent, no result recorded",
  refused: "did not run",
};

/** A call with its result folded in, or else a notice or an event. `phase` is that of the last record. */
export interface Call extends Omit<LoggedRecord, "json"> {
  /** The start of the reason that the server gave. */
  readonly failure?: string;
  /** Of an event. */
  readonly details?: JsonObject;
}

/** With its first record as logged. */
export type LoggedCall = Call & Pick<LoggedRecord, "json">;

export function isCall({ phase }: Pick<Call, "phase">): boolean {
  return phase === "call" || phase === "result";
}

export function outcomeOf(call: Call): Outcome {
  if (call.phase !== "result") return wasRefused(call) ? "refused" : "unanswered";
  if (call.verdict === "blocked") return "withheld";
  return call.verdict === "error" ? "failed" : "completed";
}

/** Whether a call never reached its server. */
export function wasRefused({ phase, verdict }: Call): boolean {
  return phase !== "result" && (verdict === "blocked" || verdict === "error");
}

/** The verdict, except that "blocked" is kept for what did not run. */
export function labelOf(call: Call): string {
  return outcomeOf(call) === "withheld" ? "withheld" : call.verdict;
}

export function failureOf({ args_summary }: Call): string | undefined {
  return args_summary.startsWith(FAILURE_LABEL) ? args_summary.slice(FAILURE_LABEL.length) : undefined;
}

/** Whether a record tells reads from writes. An empty `writes` is not logged, but such a record also has `client`. */
export function knowsAccess({ client, targets }: Call): boolean {
  return client !== undefined || targets.writes !== undefined;
}

/** Whether a call has paths of which its record does not say if they were read or written. */
export function hasUnknownAccess(call: Call): boolean {
  return call.targets.paths !== undefined && !knowsAccess(call);
}

/** All of a call's paths, or those that it is known to read or to write. */
export function pathsOf(call: Call, access?: Access): readonly string[] {
  const { paths = [], writes } = call.targets;
  if (access === undefined) return paths;
  if (access === "write") return writes ?? [];
  if (!knowsAccess(call)) return [];
  return writes === undefined ? paths : paths.filter((path) => !writes.includes(path));
}

/** Whether a finding stopped its message, or would have outside audit-only mode. */
export function isStopping({ action, enforced_action }: RecordedDetection): boolean {
  return action === "block" || enforced_action === "block" || enforced_action === "ask";
}

export function wouldBeBlocked(call: Call): boolean {
  return call.verdict !== "blocked" && call.detections.some((found) => found.enforced_action && isStopping(found));
}
