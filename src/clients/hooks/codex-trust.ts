import { dirname, join } from "node:path";
import { attempt } from "../../util/errors.js";
import type { JsonObject } from "../../util/json-value.js";
import { canonicalJson, valueAt } from "../client.js";
import { type ClientFile, readClientFile } from "../client-file.js";
import { CODEX } from "../folders.js";
import { expandPattern } from "../locations.js";
import { digest } from "../record.js";
import { guardPositions, handlersOf } from "./recognise.js";

const DEFAULT_TIMEOUT_SECONDS = 600;

/** Whether Codex's config holds the present hash of each of the guard's hooks, and has none of them disabled. */
export function isTrustedByCodex({ path, root }: ClientFile): boolean {
  const listed = expandPattern(`${CODEX}/hooks.json`) ?? path;
  const config = attempt(() => readClientFile(join(dirname(listed), "config.toml")).root);
  return guardPositions(root).every(([event, index, at]) => {
    const eventName = event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
    const group = (valueAt(root, ["hooks", event]) as JsonObject[])[index];
    const handler = handlersOf(group)[at] as JsonObject;
    const defaults = { timeout: DEFAULT_TIMEOUT_SECONDS, ...(handler.type === "command" && { async: false }) };
    const identity = { event_name: eventName, matcher: group?.matcher, hooks: [{ ...defaults, ...handler }] };
    return [listed, path].some((file) => {
      const state = valueAt(config, ["hooks", "state", `${file}:${eventName}:${index}:${at}`]) as
        | JsonObject
        | undefined;
      return state?.enabled !== false && state?.trusted_hash === `sha256:${digest(canonicalJson(identity))}`;
    });
  });
}
