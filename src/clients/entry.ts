import * as z from "zod/mini";
import { isObject, type JsonObject } from "../util/json-value.js";

/** Its message says why a server cannot move, and never quotes a value. */
export class Unmovable extends Error {}

/** A move may well be harmless, but only the user can tell. Naming the file with `--from` says that it is. */
export class Doubtful extends Unmovable {}

const word = z.pipe(z.union([z.string(), z.number(), z.boolean()]), z.transform(String));
const words = z._default(z.record(z.string(), z.nullable(word)), {});
const names = z.optional(z.array(z.string()));
const duration = z.optional(z.coerce.number().check(z.gt(0)));

/** Settings that the client applies to a server as a whole, and so to everything behind the guard's entry. */
const clientSettings = {
  timeout: duration,
  connectionTimeout: duration,
  tool_timeout_sec: duration,
  startup_timeout_sec: duration,
  startup_timeout_ms: duration,
  trust: z.optional(z.boolean()),
  default_tools_approval_mode: z.optional(z.string()),
  required: z.optional(z.boolean()),
  supports_parallel_tool_calls: z.optional(z.boolean()),
  alwaysLoad: z.optional(z.boolean()),
  autoApprove: names,
  alwaysAllow: names,
  tools: z.optional(z.record(z.string(), z.unknown())),
};

const common = { ...clientSettings, includeTools: names, excludeTools: names };

const localEntry = z.strictObject({
  ...common,
  type: z.optional(z.enum(["stdio", "local"])),
  command: z.string(),
  args: z._default(z.array(word), []),
  env: words,
  env_vars: names,
  envFile: z.optional(z.string()),
  cwd: z.optional(z.string()),
});

const remoteEntry = z.strictObject({
  ...common,
  type: z.optional(z.string().check(z.regex(/^(?:sse|remote|(?:streamable[-_]?)?http)$/i))),
  url: z.string(),
  headers: words,
  env_http_headers: z._default(z.record(z.string(), z.string()), {}),
  bearer_token_env_var: z.optional(z.string()),
});

export type LocalEntry = z.output<typeof localEntry>;
export type RemoteEntry = z.output<typeof remoteEntry>;
export type ServerEntry = LocalEntry | RemoteEntry;

/** What other clients call the keys above. */
const ALIASES = new Map([
  ["cmd", "command"],
  ["path", "command"],
  ["envs", "env"],
  ["environment", "env"],
  ["env_keys", "env_vars"],
  ["httpUrl", "url"],
  ["serverUrl", "url"],
  ["uri", "url"],
  ["http_headers", "headers"],
  ["transport", "type"],
  ["transportType", "type"],
  ["enabled_tools", "includeTools"],
  ["available_tools", "includeTools"],
  ["disabled_tools", "excludeTools"],
  ["disabledTools", "excludeTools"],
]);
/** Keys under which Cline, Zed and Continue may nest the others. */
const GROUPS = ["transport", "command", "requestOptions"];
const LABEL =
  /^(?:[_$/#].*|comments?|notes?|description|(?:server|display_?)?name|title|icon|faviconUrl|gallery|registry|version|metadata|source|enabled)$/i;
const SIGN_IN_KEYS = ["oauth", "auth", "authProviderType", "scopes", "oauth_resource", "headersHelper"];

/** Reads any client's entry for a server. A key that it does not know could be a restriction, so it is `Unmovable`. */
export function readEntry(raw: unknown): ServerEntry {
  const fields = flattenEntry(raw);
  if (fields.command === undefined && fields.url === undefined) {
    throw new Unmovable("it has no command or URL of its own");
  }
  const parsed = (fields.command === undefined ? remoteEntry : localEntry).safeParse(fields);
  if (parsed.success) return parsed.data;
  throw new Unmovable(parsed.error.issues.map(explain).join("; "));
}

/** The entry's keys at one level and under one spelling, without those that say nothing. */
export function flattenEntry(raw: unknown): JsonObject {
  if (!isObject(raw)) return {};
  const { command, tools, ...rest } = raw;
  const unlisted = {
    ...rest,
    // OpenCode lists the arguments with the command, and Copilot CLI's `tools` are those to include.
    ...(Array.isArray(command) ? { command: command[0], args: command.slice(1) } : { command }),
    ...(Array.isArray(tools) ? { includeTools: tools.includes("*") ? undefined : tools } : { tools }),
  };
  const pairs = Object.entries(unlisted)
    .flatMap(([key, value]) =>
      GROUPS.includes(key) && isObject(value) ? Object.entries(value) : [[key, value] as const],
    )
    .filter(([key, value]) => !LABEL.test(key) && !saysNothing(key, value))
    .map(([key, value]) => [ALIASES.get(key) ?? key, value]);
  // Gemini CLI prefers `httpUrl`, which also names the transport.
  return { ...Object.fromEntries(pairs), ...(raw.httpUrl ? { url: raw.httpUrl, type: "http" } : {}) };
}

export function isSwitchedOff(raw: unknown): boolean {
  return isObject(raw) && (raw.disabled === true || raw.enabled === false);
}

/** Goose lists its own features beside its MCP servers. */
export function isBuiltIn(raw: unknown): boolean {
  return isObject(raw) && (raw.type === "builtin" || raw.type === "platform");
}

function saysNothing(key: string, value: unknown): boolean {
  // An empty list of allowed tools hides them all.
  if (Array.isArray(value)) return value.length === 0 && key !== "includeTools" && key !== "enabled_tools";
  return isObject(value)
    ? Object.keys(value).length === 0
    : value === undefined || value === null || value === false || value === "";
}

function explain(issue: z.core.$ZodIssue): string {
  if (issue.code !== "unrecognized_keys") return `the guard cannot use its "${String(issue.path[0])}"`;
  const signIn = issue.keys.find((key) => SIGN_IN_KEYS.includes(key));
  if (signIn) return `the client signs in to it ("${signIn}")`;
  return `the guard has no equivalent of ${issue.keys.map((key) => `"${key}"`).join(", ")}`;
}
