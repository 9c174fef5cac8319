import { statSync } from "node:fs";
import { homedir } from "node:os";
import { basename } from "node:path";
import { parseConfig } from "../config/load.js";
import type { Config } from "../config/schema.js";
import { cached } from "../state/cache.js";

let hasParsed = false;

/** Loading a YAML parser and a schema library would take a fifth of a hook's time, so what they make of a text is kept. */
export function parseConfigOnce(text: string, file: string): Config {
  const { mtimeMs, size } = statSync(import.meta.url);
  const stamp = JSON.stringify([import.meta.url, mtimeMs, size, homedir(), file, text]);
  const bytes = cached(`cache/${basename(file)}`, stamp, () => {
    hasParsed = true;
    return Buffer.from(JSON.stringify(withoutLaunches(parseConfig(text, file))));
  });
  return JSON.parse(bytes.toString());
}

export function hasParsedConfig(): boolean {
  return hasParsed;
}

/** A server's command, address and environment may hold keys. The rules ask only whether it is remote. */
function withoutLaunches(config: Config): unknown {
  return {
    ...config,
    servers: config.servers.map((server) => ({ name: server.name, ...("url" in server && { url: "" }) })),
  };
}
