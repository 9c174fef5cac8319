import { readFileSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import { parseEnv } from "node:util";
import { resolveBeside } from "../config/paths.js";
import type { LocalServerConfig } from "../config/servers.js";
import { expandValues, expandVariables } from "../config/variables.js";

export interface Launch {
  readonly program: string;
  readonly args: readonly string[];
  readonly cwd: string;
  readonly env: Readonly<Record<string, string>>;
}

/** What a program needs to find its tools, home, language, desktop and network. Listed in docs/configuration.md. */
const BASE_VARIABLE = new RegExp(
  `^(?:${[
    "PATH|HOME|USER|LOGNAME|SHELL|TERM|TZ|LANG|LANGUAGE|LC_\\w+|TMPDIR|TEMP|TMP",
    "DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_\\w+_(?:HOME|DIRS?)|XDG_RUNTIME_DIR",
    "(?:HTTPS?|ALL|NO)_PROXY|NODE_USE_ENV_PROXY",
    "SSL_CERT_(?:FILE|DIR)|NODE_EXTRA_CA_CERTS|NODE_USE_SYSTEM_CA|(?:REQUESTS|CURL)_CA_BUNDLE",
    "(?:LOCAL)?APPDATA|HOMEDRIVE|HOMEPATH|USERNAME|USERPROFILE|COMSPEC|PATHEXT|PROCESSOR_ARCHITECTURE",
    "SYSTEMDRIVE|SYSTEMROOT|WINDIR|PROGRAMDATA|PROGRAMFILES(?:\\(X86\\))?|PROGRAMW6432",
  ].join("|")})$`,
  "i",
);

/** `init` carries each server's own values under this prefix, so no other server may inherit them. */
const OWN_VARIABLE = /^AGENT_GUARD_/i;

/** Expands a server's launch fields. Throws if a variable is unset or the env file cannot be read. */
export function planLaunch(server: LocalServerConfig, configFile: string): Launch {
  const [program = "", ...args] = server.command.map((word) => expandVariables(word));
  const beside = (path: string): string => resolveBeside(configFile, expandVariables(path));
  const fromFile =
    server.env_file === undefined ? {} : parseEnv(new TextDecoder().decode(readFileSync(beside(server.env_file))));
  const inherited = Object.entries(process.env).filter(([name]) =>
    server.inherit_env ? !OWN_VARIABLE.test(name) : BASE_VARIABLE.test(name),
  );
  const env = environmentOf([...inherited, ...Object.entries(fromFile), ...Object.entries(expandValues(server.env))]);
  // A desktop app's PATH often lacks Node, and with it npx.
  const folders = new Set([...(env.PATH?.split(delimiter) ?? []), dirname(process.execPath)]);
  return {
    program,
    args,
    cwd: server.cwd === undefined ? process.cwd() : beside(server.cwd),
    env: { ...env, PATH: [...folders].join(delimiter) },
  };
}

/** Later entries win. Windows ignores the case of names, so there `Path` replaces `PATH`. */
function environmentOf(entries: readonly [string, unknown][]): Record<string, string> {
  const spell = (name: string): string => (process.platform === "win32" ? name.toUpperCase() : name);
  return Object.fromEntries(entries.map(([name, value]) => [spell(name), String(value)]));
}
