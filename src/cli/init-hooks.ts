import type { HookRecipe } from "../clients/hooks/hook-file.js";
import { hookClient } from "../hooks/table.js";

/** src/hooks says what to install, and src/clients installs it. */
export const hookFiles: HookRecipe = (client, launch) =>
  hookClient(client).files({ ...launch, platform: process.platform });
