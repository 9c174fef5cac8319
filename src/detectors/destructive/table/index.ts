import type { LossKind } from "../row.js";
import { CLOUDS } from "./clouds.js";
import { CONTAINERS, KUBERNETES } from "./containers.js";
import { DATA_STORES } from "./data-stores.js";
import { FRAMEWORKS } from "./frameworks.js";
import { GIT_COPIES } from "./git.js";
import { INFRASTRUCTURE } from "./infrastructure.js";
import { PLATFORMS } from "./platforms.js";
import { REQUESTS } from "./requests.js";
import { SCHEDULES } from "./schedules.js";
import { MIRRORS, STORAGE } from "./storage.js";

/** The first row that matches names the finding. No row repeats what `dangerous_command` blocks. */
export const KINDS: readonly LossKind[] = [
  INFRASTRUCTURE,
  CLOUDS,
  PLATFORMS,
  STORAGE,
  KUBERNETES,
  CONTAINERS,
  FRAMEWORKS,
  DATA_STORES,
  GIT_COPIES,
  SCHEDULES,
  MIRRORS,
  REQUESTS,
];
