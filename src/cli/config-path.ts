import { existsSync } from "node:fs";
import { DEFAULT_CONFIG_FILE } from "../config/load.js";
import { stateFilesIn } from "../state/folder.js";

/** `--config`, else `./agent-guard.yaml`, else the config that `init` wrote, if it wrote just one. */
export function findConfig(options: { readonly config?: string | undefined }): string {
  if (options.config !== undefined || existsSync(DEFAULT_CONFIG_FILE)) return options.config ?? DEFAULT_CONFIG_FILE;
  const written = stateFilesIn("configs", ".yaml");
  if (written.length > 1)
    throw new Error(
      `There are several configs. Choose one:\n${written.map((file) => `  --config ${file}`).join("\n")}`,
    );
  return written[0] ?? DEFAULT_CONFIG_FILE;
}
