import { homedir } from "node:os";
import { dirname, resolve } from "node:path";

export const DEFAULT_CONFIG_FILE = "agent-guard.yaml";

/** Resolves a path written in the config: `~` is the home folder, and a relative path starts at the config's folder. */
export function resolveBeside(configFile: string, path: string): string {
  return resolve(dirname(configFile), expandTilde(path));
}

export function expandTilde(path: string, home = homedir()): string {
  return path.replace(/^~(?=$|[\\/])/, () => home);
}
