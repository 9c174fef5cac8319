import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { DEFAULT_CONFIG_FILE, loadConfig, resolveBeside } from "../config/load.js";
import { statePath } from "../state/folder.js";

/** `--log`, else `audit.path` of the config if there is one, else the default. */
export function findLog(options: { log?: string | undefined; config?: string | undefined }): string {
  if (options.log !== undefined) return resolveBeside(resolve(DEFAULT_CONFIG_FILE), options.log);
  if (options.config === undefined && !existsSync(DEFAULT_CONFIG_FILE)) return statePath("audit.log");
  return loadConfig(options.config ?? DEFAULT_CONFIG_FILE).audit.path;
}
