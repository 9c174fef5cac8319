import type { Detection } from "../detectors/finding.js";

/** In the order of the verdicts that they give, the mildest first. */
export const ACTIONS = ["allow", "redact", "warn", "ask", "block"] as const;

export type Action = (typeof ACTIONS)[number];

/** From the least protection to the most. A warning passes what `redact` would mask. */
const PROTECTION: readonly Action[] = ["allow", "warn", "redact", "ask", "block"];

export function isLooser(action: Action, other: Action): boolean {
  return PROTECTION.indexOf(action) < PROTECTION.indexOf(other);
}

/** Two detections get their action elsewhere: from `unclassified_arguments`, and from the entry of `policy.tools`. */
export const DEFAULT_ACTIONS = {
  dangerous_command: "block",
  destructive_action: "ask",
  secret_in_args: "block",
  path_traversal: "warn",
  sql_injection: "warn",
  taint_leak: "block",
  taint_unknown: "warn",
  secret_in_output: "redact",
  prompt_injection_marker: "warn",
  path_denied: "block",
  command_denied: "block",
  host_denied: "block",
  sampling_leak: "block",
  elicitation_phishing: "block",
  tool_poisoning: "block",
  tool_changed: "warn",
  scan_incomplete: "warn",
  stale_placeholder: "block",
} as const satisfies Record<Exclude<Detection, "unclassified_argument" | "tool_denied">, Action>;

/** The detections whose findings have a span, which `redact` needs. */
export const MASKABLE: readonly string[] = [
  "secret_in_args",
  "secret_in_output",
  "taint_leak",
  "sampling_leak",
  "prompt_injection_marker",
  "tool_poisoning",
] satisfies Detection[];
