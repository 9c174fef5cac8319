export const DETECTIONS = [
  "dangerous_command",
  "destructive_action",
  "secret_in_args",
  "path_traversal",
  "sql_injection",
  "taint_leak",
  "taint_unknown",
  "secret_in_output",
  "prompt_injection_marker",
  "path_denied",
  "command_denied",
  "host_denied",
  "tool_denied",
  "sampling_leak",
  "elicitation_phishing",
  "tool_poisoning",
  "tool_changed",
  "scan_incomplete",
  "stale_placeholder",
  "unclassified_argument",
] as const;

export type Detection = (typeof DETECTIONS)[number];

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** The one thing that a finding is about. An exception's `when` is matched against it. */
export type Subject =
  | {
      readonly kind: "command";
      readonly text: string;
      readonly words: readonly string[];
      /** For a removal: from this word on, each is an option or a target, and the targets' order does not matter. */
      readonly targetsFrom?: number | undefined;
    }
  | { readonly kind: "path" | "host" | "sql" | "text"; readonly text: string };

/** Where a value is going. A `scope` is what a tool publishes in, such as a repository or a channel, or else its server. */
export interface Destination {
  readonly kind: "recipient" | "host" | "path" | "scope";
  /** Raw text, which the guard masks. A host that cannot be known is `?`, or the variable that stands for it. */
  readonly name: string;
}

/** Something a detector saw. What to do about it is the guard's decision. */
export interface Finding {
  readonly detection: Detection;
  readonly rule: string;
  /** One sentence, shown to the model and the user. It quotes nothing from the message. */
  readonly why: string;
  /** For a removal: what would be lost, such as "3 uncommitted files in src". Raw text, which the guard masks. */
  readonly loss?: string | undefined;
  readonly argument?: string;
  /** For a secret or a leak: the label that the value stood under, such as `DB_PASSWORD`. Never itself a secret. */
  readonly variable?: string | undefined;
  /** Set if an entry of a config's `policy` raised it: which one, such as `policy.paths.deny.0`. */
  readonly setting?: string | undefined;
  /** The file that `setting` is in, unless that is the user's config. */
  readonly raisedBy?: string;
  /** Set once the organisation's policy has blocked it, so that nothing the user does can lift it. */
  readonly isBinding?: boolean;
  /** For `tool_denied`: the action of the entry that matched. */
  readonly action?: "warn" | "ask" | "block";
  /** Raw text: the guard masks it before it is shown or logged. */
  readonly subject?: Subject;
  /** The part that `redact` would mask, and the whole string that it lies in. */
  readonly span?: Span & { readonly text: string };
  /** For a leak: where the value was read. `file` is a real path. */
  readonly source?: { readonly label: string; readonly callId: string; readonly file?: string | undefined };
  /** For a leak, or a secret in a call: each place that the value would reach and may not. */
  readonly destination?: readonly Destination[];
}
