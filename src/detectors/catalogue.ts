import { WHOLE_TREE_RULE } from "./commands/losses.js";
import { COMMAND_RULES } from "./commands/rules.js";
import { SQL_RULES } from "./commands/sql-rules.js";
import { ruleOf } from "./destructive/row.js";
import { DROPPED_COLUMN } from "./destructive/sql.js";
import { KINDS } from "./destructive/table/index.js";
import { PHISHING_RULES } from "./elicitation.js";
import type { Detection } from "./finding.js";
import { PATH_RULES } from "./policy/path-rules.js";
import { SELF_COMMAND_RULES } from "./policy/self-commands.js";
import type { Rule } from "./rule.js";
import { INJECTION_RULES } from "./text/injection/rules.js";
import { SECRET_RULES } from "./text/secrets/rules.js";
import { PATH_TRAVERSAL_RULES } from "./tripwires/path-traversal.js";
import { SQL_INJECTION_RULES } from "./tripwires/sql-injection.js";

export interface RuleSet {
  readonly title: string;
  /** Every detection that these rules can raise. The examples raise the first. */
  readonly detections: readonly [Detection, ...Detection[]];
  /** What the examples are: the name of an argument, or a server's `result` or `elicitation`. */
  readonly examplesAre: "command" | "sql" | "path" | "input" | "content" | "result" | "elicitation";
  readonly rules: readonly Rule[];
}

/** Every built-in rule. The config's checks, the test of examples and docs/rules.md all read this table. */
export const RULE_SETS: readonly RuleSet[] = [
  { title: "Shell commands", detections: ["dangerous_command"], examplesAre: "command", rules: COMMAND_RULES },
  { title: "SQL", detections: ["dangerous_command"], examplesAre: "sql", rules: SQL_RULES },
  {
    title: "Destructive commands",
    detections: ["destructive_action"],
    examplesAre: "command",
    rules: KINDS.map(ruleOf),
  },
  { title: "Destructive SQL", detections: ["destructive_action"], examplesAre: "sql", rules: [DROPPED_COLUMN] },
  { title: "Removal", detections: ["destructive_action"], examplesAre: "command", rules: [WHOLE_TREE_RULE] },
  { title: "Denied paths", detections: ["path_denied"], examplesAre: "path", rules: PATH_RULES },
  {
    title: "Commands that control the guard",
    detections: ["command_denied"],
    examplesAre: "command",
    rules: SELF_COMMAND_RULES,
  },
  { title: "Path traversal", detections: ["path_traversal"], examplesAre: "path", rules: PATH_TRAVERSAL_RULES },
  { title: "SQL injection", detections: ["sql_injection"], examplesAre: "input", rules: SQL_INJECTION_RULES },
  {
    title: "Injection markers",
    detections: ["prompt_injection_marker", "tool_poisoning"],
    examplesAre: "result",
    rules: INJECTION_RULES,
  },
  {
    title: "Requests for credentials",
    detections: ["elicitation_phishing"],
    examplesAre: "elicitation",
    rules: PHISHING_RULES,
  },
  {
    title: "Secrets",
    detections: ["secret_in_args", "secret_in_output", "sampling_leak"],
    examplesAre: "content",
    rules: SECRET_RULES,
  },
];

/** Rules that have no examples of their own, because they follow from the config or from the session so far. */
export const SETTING_RULES: readonly (readonly [id: string, detection: Detection, firesOn: string])[] = [
  ["external_sinks", "taint_leak", "A remembered value in a call to a sink."],
  ["stored_credential", "taint_leak", "A remembered credential on its way into an ordinary file or a commit."],
  [
    "secret_in_file",
    "taint_leak",
    "A file that holds a credential, and is sent, staged or copied to an ordinary file.",
  ],
  [
    "sensitive_file",
    "taint_leak",
    "A sensitive file that a call sends by name, as in `curl -d @.env`, or the output of `env`.",
  ],
  ["evidence_evicted", "taint_unknown", "A clean call to a sink, after remembered values had to be dropped."],
  ["tainted_value", "sampling_leak", "A remembered value in a sampling request, or in the model's reply."],
  ["unknown_placeholder", "stale_placeholder", "A placeholder whose value cannot be found."],
  ["masked_key_dropped", "destructive_action", "An overwrite that would drop a key that the model saw only masked."],
  [
    "printed_secret",
    "secret_in_output",
    "A value that a secret store, or `printenv` with a credential's name, printed.",
  ],
  ["tool_deletes_whole", "destructive_action", "A tool that deletes a whole project, repository, volume or store."],
  ["tool_without_filter", "destructive_action", "A tool that deletes or updates many records, with an empty filter."],
  ["tool_restores_over", "destructive_action", "A tool that restores a backup over a disk or a database."],
  ["only_copy", "destructive_action", "A [removal](removal.md) that would take files of which there is no other copy."],
  ["guard_files", "path_denied", "The guard's own config, state folder or log, or a change to a team's policy."],
  ["guard_setup", "path_denied", "A change that may take the guard's entry, hooks or program away from a client."],
  ["path_deny_list", "path_denied", "A path in `policy.paths.deny`."],
  ["path_allow_list", "path_denied", "A path argument outside `policy.paths.allow`."],
  ["tool_rule", "tool_denied", "A call that matches an entry of `policy.tools`."],
  ["command_deny_list", "command_denied", "A command in `policy.commands.deny`."],
  ["host_deny_list", "host_denied", "A host in `policy.hosts.deny`."],
  ["host_allow_list", "host_denied", "A host outside `policy.hosts.allow`."],
  ["host_unknown", "host_denied", "A host that cannot be known, as in `curl $URL`, when there is an allow list."],
  ["unclassified_argument", "unclassified_argument", "A string of unknown kind, under `unclassified_arguments: deny`."],
  ["definition_changed", "tool_changed", "A tool whose definition differs from its pin."],
  ["size_limit", "scan_incomplete", "A message from a server past `limits.max_scan_bytes`."],
  ["unparsed_command", "scan_incomplete", "A command that does not parse as bash."],
];

export function builtInRuleIds(): string[] {
  return [...RULE_SETS.flatMap(({ rules }) => rules.map(({ id }) => id)), ...SETTING_RULES.map(([id]) => id)];
}
