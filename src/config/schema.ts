import * as z from "zod/mini";
import { DETECTIONS } from "../detectors/finding.js";
import { isBrokenRange } from "../detectors/match/host.js";
import { compileRe2 } from "../util/re2.js";
import { ACTIONS, type Action, DEFAULT_ACTIONS } from "./actions.js";
import { count, described, flag, list, oneOf, seconds, section, text } from "./fields.js";
import { localServerSchema, remoteServerSchema } from "./servers.js";
import { DEFAULT_SECRET_FILES, DEFAULT_SINKS } from "./taint-defaults.js";

const MIB = 1024 * 1024;

const action = oneOf(ACTIONS);

const regex = text.check((context) => {
  try {
    compileRe2(context.value);
  } catch (error) {
    const message = `is not a regular expression in RE2 syntax (${(error as Error).message})`;
    context.issues.push({ code: "custom", input: context.value, message });
  }
});

const host = text.check(
  z.refine((pattern) => !isBrokenRange(pattern), "is not an address range, such as 192.0.2.0/24"),
);

const userRule = z.strictObject({
  id: z.string().check(z.regex(/^[\w-]{1,64}$/, "must be 1 to 64 letters, digits, _ or -")),
  regex,
});

const actionKeys: Record<string, z.ZodMiniType<Action>> = Object.fromEntries(
  Object.entries(DEFAULT_ACTIONS).map(([detection, fallback]) => [detection, z._default(action, fallback)]),
);
const actions = section(actionKeys as Record<keyof typeof DEFAULT_ACTIONS, z.ZodMiniType<Action>>);

const exception = z.strictObject({
  tool: described(z.optional(text), "A pattern for the full server__tool name."),
  detection: described(z.optional(oneOf([...DETECTIONS, "*"])), "One detection, or * for any."),
  rule: described(z.optional(text), "A rule id."),
  when: described(z.optional(text), "A pattern for the command, path or host that the finding is about."),
  to: described(
    z.optional(z.union([text, z.array(text).check(z.minLength(1))])),
    "Where a value may go: a pattern, or a list of them, for a recipient, a host, a file, a repository or a channel.",
  ),
  from: described(z.optional(text), "A pattern for the file, or other source, that the value was read from."),
  variable: described(z.optional(text), "A pattern for the name that the value stood under."),
  fingerprint: described(
    z.optional(
      z.string().check(z.regex(/^[\da-f]{16}$/, "must be 16 hex digits in quotes, as the guard printed them")),
    ),
    "One finding, as the guard printed it where names cannot say it.",
  ),
  action,
});

const toolRule = z.strictObject({
  tool: described(text, "A pattern for the full server__tool name."),
  arguments: described(
    z.optional(z.record(text, z.unknown())),
    "For each argument, a value, a pattern or a list of them. All of these arguments must match.",
  ),
  after: described(
    z.optional(z.union([text, z.array(text).check(z.minLength(1))])),
    "Matches only once the session has had a result of such a tool: a pattern, or a list of them.",
  ),
  max_calls: described(z.optional(count), "Matches only once this many such calls have passed in the session."),
  per_seconds: described(z.optional(seconds), "Counts only the calls of the last so many seconds."),
  action: oneOf(["allow", "warn", "ask", "block"]),
});

const policy = section({
  tools: described(list(toolRule), "The first entry that matches a call decides."),
  paths: described(
    section({ deny: list(text), allow: z.optional(z.array(text)) }),
    "deny adds to the built-in list and wins over allow. allow binds path arguments only.",
  ),
  commands: described(section({ deny: list(regex) }), "Tried on the whole line and on each parsed command."),
  hosts: described(section({ deny: list(host), allow: z.optional(z.array(host)) }), "No allow list means any host."),
});

const taint = section({
  sensitive_sources: described(
    section({
      files: list(text, DEFAULT_SECRET_FILES),
      db_tables: list(text),
      uris: list(text, ["*.env", "*secret*", "*credential*", "*id_rsa*", "vault:*"]),
      tools: list(text),
    }),
    "Distinctive values read from these are remembered. A list replaces its default.",
  ),
  external_sinks: described(
    section({ tools: list(text, DEFAULT_SINKS) }),
    "Tools that a remembered value must not reach. A list replaces its default.",
  ),
  trusted_hosts: described(list(host), "Hosts that a credential may be sent to, as it may to loopback."),
  remember_days: described(
    z._default(z.int().check(z.gte(0), z.lte(365)), 7),
    "How long all your guards recognise a credential that one of them has read. 0 is one session.",
  ),
});

const limits = section({
  // Past this, a message no longer fits in a JavaScript string.
  max_message_bytes: described(
    z._default(count.check(z.lte(500 * MIB)), 64 * MIB),
    "A larger message fails its own call.",
  ),
  max_scan_bytes: described(z._default(count, 64 * MIB), "The rest of a longer result raises scan_incomplete."),
  max_taint_value_bytes: described(z._default(count, 512), "The longest value that is remembered whole."),
  max_taint_entries: described(z._default(count, 10_000), "Past this, the oldest remembered value is dropped."),
  ask_timeout_seconds: described(z._default(seconds, 50), "A question with no answer by then is a block."),
  startup_timeout_seconds: described(z._default(seconds, 8), "How long a list waits for a server to start."),
  max_tool_name_length: described(
    z._default(z.int().check(z.gte(20), z.lte(128)), 46),
    "Longer names are shortened. Clients allow 64 characters, their own prefix included.",
  ),
});

export const configSchema = z.strictObject({
  servers: described(list(z.union([localServerSchema, remoteServerSchema])), "The MCP servers to guard."),
  mode: described(z._default(oneOf(["enforce", "audit-only"]), "enforce"), "audit-only stops and rewrites nothing."),
  actions: described(actions, "What to do about each detection."),
  exceptions: described(list(exception), "The first entry that matches a finding decides its action."),
  policy,
  unclassified_arguments: described(
    z._default(oneOf(["allow", "deny"]), "allow"),
    "deny refuses a call with a string argument of unknown kind.",
  ),
  patterns: described(section({ secrets: list(userRule), injection: list(userRule) }), "Your own rules."),
  taint,
  limits,
  audit: section({
    path: described(z._default(text, "~/.agent-guard/audit.log"), "Relative to this file."),
    max_bytes: described(z._default(count, 50 * MIB), "The size at which the log moves to audit.log.1."),
    keep_days: described(z.optional(count), "Older segments of the log are deleted. Unset, nothing ever is."),
  }),
  kill_switch: described(flag(false), "True refuses every call, in any mode."),
});

export type Settings = z.output<typeof configSchema>;

export type Exception = Settings["exceptions"][number];

/** Whose file it is. The other two can only add to what the user's says, until the user approves a project's. */
export type LayerName = "organisation" | "user" | "project";

export interface Config extends Settings {
  /** The absolute path of the config file. */
  readonly file: string;
  /** The SHA-256 of its text. */
  readonly hash: string;
  /** The line of each setting that the file states, by a name such as `policy.paths.deny.0`. Not of its servers. */
  readonly lines: Readonly<Record<string, number>>;
  /** What loads but is probably a mistake, each with its file and line. */
  readonly warnings: readonly string[];
  readonly endsMidLine: boolean;
  readonly layer: LayerName;
}
