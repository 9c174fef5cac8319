import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { type ConfigSource, LiveConfig } from "../config/live.js";
import { stateFilesIn, statePath } from "../state/folder.js";
import type { HookClient } from "./client.js";

/**
 * The named config; else the one that `init` wrote for this client, or the only one that it wrote; else the defaults.
 * Never one from the working folder, which a cloned repository controls: a project's policy is a layer beside it.
 */
export function openHookConfig(
  { id }: HookClient,
  named: string | undefined,
  parse?: ConfigSource["parse"],
): LiveConfig {
  if (named !== undefined) {
    if (isAbsolute(named)) return new LiveConfig(named, undefined, { parse });
    throw new Error(`A hook runs in the project's folder, so its --config must be an absolute path, not ${named}.`);
  }
  const own = statePath("configs", `${id === "gemini-cli" ? "gemini" : id}.yaml`);
  const all = stateFilesIn("configs", ".yaml");
  const file = all.length === 1 ? (all[0] ?? own) : own;
  return new LiveConfig(file, undefined, { parse, text: existsSync(file) ? undefined : "" });
}
