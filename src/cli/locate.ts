import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { isTracked } from "../clients/tracked.js";
import { DEFAULT_CONFIG_FILE, resolveBeside } from "../config/paths.js";
import { stateFilesIn, statePath } from "../state/folder.js";

interface Flags {
  readonly config?: string | undefined;
  readonly log?: string | undefined;
}

/** `--config`, else `./agent-guard.yaml`, else the config that `init` wrote, if it wrote just one. */
export function findConfig(flags: Flags): string {
  const [file = DEFAULT_CONFIG_FILE, ...others] = candidateConfigs(flags);
  if (others.length === 0) return file;
  throw new Error(
    `There are several configs. Choose one:\n${[file, ...others].map((each) => `  --config ${each}`).join("\n")}`,
  );
}

/** `--log`, else `audit.path` of the config if there is one, else the default. */
export async function findLog(flags: Flags): Promise<string> {
  if (flags.log !== undefined) return resolveBeside(DEFAULT_CONFIG_FILE, flags.log);
  const [file, ...others] = candidateConfigs(flags);
  if (file === undefined || others.length > 0) return statePath("audit.log");
  const { loadConfig } = await import("../config/load.js");
  return loadConfig(file).audit.path;
}

/** `--config`, else `./agent-guard.yaml`, else all that `init` wrote. */
export function allConfigs({ config }: Flags): string[] {
  if (config !== undefined) return [config];
  return existsSync(DEFAULT_CONFIG_FILE) ? [DEFAULT_CONFIG_FILE] : stateFilesIn("configs", ".yaml");
}

/** The same, but a config for hooks alone gives way to one with servers. */
export function candidateConfigs(flags: Flags): string[] {
  const all = allConfigs(flags);
  const listsServers = (file: string): boolean => /^servers:(?! \[\])/m.test(readFileSync(file, "utf8"));
  const withServers = all.length > 1 ? all.filter(listsServers) : all;
  return withServers.length > 0 ? withServers : all;
}

/** A config that came with a cloned repository could start any program, or send a variable to any host. */
export function assertMayReachServers({ config }: Flags): void {
  if (config !== undefined || !existsSync(DEFAULT_CONFIG_FILE) || !isTracked(resolve(DEFAULT_CONFIG_FILE))) return;
  throw new Error(
    `${DEFAULT_CONFIG_FILE} belongs to this repository, so its servers were not started. If you trust it, add: --config ${DEFAULT_CONFIG_FILE}`,
  );
}
