import type { Phase } from "../audit/record.js";
import type { ClassifiedCall } from "../classify/types.js";
import type { Finding, Subject } from "../detectors/finding.js";
import type { Visit } from "../taint/visit.js";
import type { Reading } from "./reading.js";

export interface Cancellable {
  onCancel(listener: () => void): void;
}

/** Who a message is from or for, and what part of an exchange it is. */
export interface Occasion {
  readonly phase: Exclude<Phase, "event">;
  readonly server: string;
  /** The full `server__tool` name, or a method such as `resources/read`. */
  readonly tool: string;
  /** What patterns in the config see: the same, but a method has its server in front too. */
  readonly scope: string;
  readonly callId: string;
  /** Present where the user can be asked. Cancelling it withdraws the question. */
  readonly cancellation?: Cancellable | undefined;
  readonly outcome: Outcome | undefined;
}

/** How a forwarded call ended. */
export interface Outcome {
  readonly failed: boolean;
  readonly hash: string | null;
  readonly durationMs: number;
}

export interface GuardFinding extends Finding {
  /** Set where passing a placeholder on as it is could destroy a key. */
  readonly placeholder?: "restorable" | "unrestorable";
}

/** What was found in a message. */
export interface Inspection<Message> {
  /** What is forwarded if nothing is masked, with placeholders restored. */
  readonly message: Message;
  readonly reading: Reading;
  readonly findings: readonly GuardFinding[];
  readonly visit: Visit;
  /** What the record summarises: a value, or a fixed label such as `[output]`. */
  readonly shown: unknown;
  /** Secrets put back in place of placeholders. Out of their context, the scanner may not know them. */
  readonly restored?: ReadonlySet<string>;
}

export const NO_ARGUMENTS: ClassifiedCall = {
  arguments: [],
  commands: [],
  sql: [],
  paths: [],
  hosts: [],
  usesNetwork: false,
};

/** What a finding is about. One without a subject of its own, such as a secret, is about where the call goes. */
export function subjectsOf(finding: Finding, call: ClassifiedCall): Subject[] {
  if (finding.subject) return [finding.subject];
  if (call.hosts.length > 0) {
    return [...new Set(call.hosts.map(({ host }) => host))].map((text) => ({ kind: "host", text }));
  }
  return [...new Set(call.paths.map(({ candidates }) => candidates[0]))].map((text) => ({ kind: "path", text }));
}
