import { hash } from "node:crypto";
import { statSync } from "node:fs";
import { homedir } from "node:os";
import { parseConfig } from "../config/load.js";
import { mayBeHalfWritten } from "../config/loosened.js";
import type { Config, LayerName } from "../config/schema.js";
import { SETTLE_MS } from "../config/watched-file.js";
import { readState, stateFileFor, writeState } from "../state/folder.js";
import { attempt } from "../util/errors.js";

interface Cached {
  /** The build of the guard that parsed it. */
  readonly build: string;
  readonly config: Config;
}

let hasParsed = false;

/**
 * Loading a YAML parser and a schema library would take a fifth of a hook's time, so what they make of a text is kept.
 * That is also all that a hook's process has to go by while the file is half written.
 */
export function parseConfigOnce(text: string, file: string, layer: LayerName = "user"): Config {
  const { mtimeMs, size } = statSync(import.meta.url);
  const build = JSON.stringify([import.meta.url, mtimeMs, size, homedir()]);
  const cacheFile = stateFileFor("cache", [layer, file]);
  const cached = attempt(() => readState<Cached>(cacheFile));
  const last = cached?.build === build ? cached.config : undefined;
  if (last?.hash === hash("sha256", text)) return last;

  hasParsed = true;
  const config = withoutLaunches(parseConfig(text, file, layer));
  if (last && isBeingWritten(file) && mayBeHalfWritten(last, config)) return last;
  attempt(() => writeState(cacheFile, { build, config } satisfies Cached));
  return config;
}

export function hasParsedConfig(): boolean {
  return hasParsed;
}

function isBeingWritten(file: string): boolean {
  return Math.abs(Date.now() - (attempt(() => statSync(file).mtimeMs) ?? 0)) < SETTLE_MS;
}

/** A server's command, address and environment may hold keys. The rules ask only whether it is remote. */
function withoutLaunches(config: Config): Config {
  const servers = config.servers.map((server) => ({ name: server.name, ...("url" in server && { url: "" }) }));
  return { ...config, servers: servers as Config["servers"] };
}
