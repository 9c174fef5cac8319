import { existsSync } from "node:fs";
import { delimiter, join, resolve, win32 } from "node:path";
import { expandTilde } from "../config/paths.js";
import type { JsonObject } from "../util/json-value.js";
import { isLoopback } from "../util/loopback.js";
import type { Client } from "./client.js";
import { type LocalEntry, type RemoteEntry, type ServerEntry, Unmovable } from "./entry.js";
import { type EnvForwarder, escapeVariables } from "./env-forwarder.js";
import { BARE_PATH, extraFolderFor } from "./programs.js";
import type { Section } from "./sections.js";

const INHERITED_PATH = BARE_PATH.length > 0 ? `\${PATH:-${BARE_PATH.join(delimiter)}}` : "${PATH}";
/** These let only the clients that they know sign in, and the guard is not one. */
const CLOSED_HOSTS = /^https:\/\/(?:mcp\.(?:figma|vercel|slack|hubspot)\.com|api\.githubcopilot\.com)(?:[:/?]|$)/i;

/** A client's entry as an item of the guard's `servers`. Keys that do not apply are undefined. */
export function translate(name: string, entry: ServerEntry, section: Section, forwarder: EnvForwarder): JsonObject {
  const { client } = section;
  if (client.storedSecret?.test(JSON.stringify(entry))) {
    throw new Unmovable(`${client.name} stores a secret for it; give that as a variable`);
  }
  const launch = "command" in entry ? translateLocal(entry, section, forwarder) : translateRemote(entry, forwarder);
  return {
    name,
    ...launch,
    tools: toolFilter(entry),
    startup_timeout_seconds: startupSeconds(entry, client),
    roots: true,
  };
}

/** Variables that the client passes on only when asked to, and under their own names. */
export function passThroughVariables(entry: ServerEntry): string[] {
  if ("command" in entry) return entry.env_vars ?? [];
  return [entry.bearer_token_env_var ?? [], Object.values(entry.env_http_headers)].flat();
}

/** How long the client would have waited for the server's tools, where it gives up on a late one. */
export function startupSeconds(entry: ServerEntry, { defaultTimeouts }: Client): number | undefined {
  const { startup_timeout_sec: seconds, startup_timeout_ms: milliseconds } = entry;
  return seconds ?? (milliseconds === undefined ? defaultTimeouts?.startup_timeout_sec : milliseconds / 1000);
}

/** A remote server with no credentials in its entry is either open, or was signed in to by the client. */
export function maySignIn(entry: ServerEntry): boolean {
  if (!("url" in entry) || isLoopbackUrl(entry.url) || entry.bearer_token_env_var) return false;
  const parameters = entry.url.match(/[?&][\w-]+=/g) ?? [];
  const names = [...Object.keys({ ...entry.headers, ...entry.env_http_headers }), ...parameters];
  return !names.some((name) => /auth|key|token/i.test(name));
}

function isLoopbackUrl(url: string): boolean {
  // Not `new URL`, since the port may be a variable that the client fills in.
  return isLoopback(/^https?:\/\/(\[[^\]]*\]|[^/:?]*)(?::[^/@]*)?(?:[/?]|$)/i.exec(url)?.[1] ?? "");
}

function translateLocal(entry: LocalEntry, section: Section, forwarder: EnvForwarder): JsonObject {
  const { quirks = [], inheritsEnv } = section.client;
  // Bridges such as mcp-remote expand their own variables in their arguments.
  const isServersOwn = (variable: string): boolean =>
    quirks.includes("empties-unset-env") && entry.env[variable]?.includes(variable) === false;
  const command = [entry.command, ...entry.args]
    .map((word) => (quirks.includes("expands-tilde") ? expandTilde(word) : word))
    .map((word) => forwarder.rewrite(word, isServersOwn));
  const cwd = entry.cwd === undefined || /^\.[\\/]?$/.test(entry.cwd) ? projectToStartIn(entry, section) : entry.cwd;
  return {
    command,
    cwd: cwd && absolutePath(cwd, "cwd", section, forwarder),
    env: unlessEmpty(environment(entry, section, forwarder)),
    env_file: entry.envFile && absolutePath(entry.envFile, "envFile", section, forwarder),
    inherit_env: inheritsEnv || undefined,
  };
}

function environment(entry: LocalEntry, { client, sharing }: Section, forwarder: EnvForwarder): Record<string, string> {
  const env = {
    ...Object.fromEntries(passThroughVariables(entry).map((name) => [name, reference(name, ":-")])),
    ...rewriteValues(entry.env, forwarder),
  };
  const pathKey = Object.keys(env).find((name) => name.toUpperCase() === "PATH");
  if (pathKey === undefined) {
    // It comes last, so that a client with a fuller PATH goes on finding what it found before.
    const folder = sharing ? undefined : extraFolderFor(entry.command);
    return folder ? { ...env, PATH: INHERITED_PATH + delimiter + escapeVariables(folder) } : env;
  }
  const isAppended = client.quirks?.includes("appends-path");
  return isAppended ? { ...env, [pathKey]: INHERITED_PATH + delimiter + env[pathKey] } : env;
}

/** A server starts in the folder that the client gives the guard, unless it names something inside its project. */
function projectToStartIn({ command, args }: LocalEntry, { project }: Section): string | undefined {
  const paths = [/[\\/]/.test(command) ? command : "", ...args].filter((word) => word && !win32.isAbsolute(word));
  return project && paths.some((path) => existsSync(join(project, path))) ? "." : undefined;
}

/** In the guard's config, a relative path would start at the config's own folder. */
function absolutePath(path: string, key: string, { project, sharing }: Section, forwarder: EnvForwarder): string {
  const rewritten = forwarder.rewrite(path);
  if (win32.isAbsolute(path) || /^(?:~(?:$|[\\/])|\$\{)/.test(rewritten)) return rewritten;
  // A shared config lies in the project's folder.
  if (sharing) return rewritten;
  if (project === undefined) {
    throw new Unmovable(`its "${key}" is relative to wherever the client starts; make it absolute`);
  }
  return resolve(escapeVariables(project), rewritten);
}

function translateRemote(entry: RemoteEntry, forwarder: EnvForwarder): JsonObject {
  const url = forwarder.rewrite(entry.url);
  if (!/^(?:https?:\/\/|\$\{)/i.test(url)) throw new Unmovable("its URL is not http or https");
  if (CLOSED_HOSTS.test(url) && maySignIn(entry)) throw new Unmovable("it lets only the clients that it lists sign in");
  const fromEnv = Object.entries(entry.env_http_headers).map(([header, name]) => [header, reference(name, ":-")]);
  const token = entry.bearer_token_env_var;
  return {
    url,
    headers: unlessEmpty({
      ...rewriteValues(entry.headers, forwarder),
      ...Object.fromEntries(fromEnv),
      ...(token && { Authorization: `Bearer ${reference(token)}` }),
    }),
    // Clients that are told "http" fall back to SSE, as the guard's default does.
    transport: entry.type?.toLowerCase() === "sse" ? "sse" : undefined,
    allow_http: (/^http:/i.test(url) && !isLoopbackUrl(url)) || undefined,
  };
}

function toolFilter({ includeTools, excludeTools }: ServerEntry): JsonObject | undefined {
  // Gemini CLI accepts `name(…)` for a tool.
  const include = includeTools?.map((tool) => tool.replace(/\(.*/s, ""));
  if (include?.some((tool) => /[*?{[]/.test(tool))) {
    throw new Unmovable("the guard would read a name in its list of tools as a pattern");
  }
  return include || excludeTools ? { include, exclude: excludeTools } : undefined;
}

function rewriteValues(values: Record<string, string | null>, forwarder: EnvForwarder): Record<string, string> {
  const pairs = Object.entries(values).flatMap(([name, value]) =>
    value === null ? [] : [[name, forwarder.rewrite(value)]],
  );
  return Object.fromEntries(pairs);
}

function reference(name: string, fallback = ""): string {
  if (!/^[A-Za-z_]\w*$/.test(name)) {
    throw new Unmovable("it names an environment variable that the guard cannot refer to");
  }
  return `\${${name}${fallback}}`;
}

function unlessEmpty(fields: JsonObject): JsonObject | undefined {
  return Object.keys(fields).length > 0 ? fields : undefined;
}
