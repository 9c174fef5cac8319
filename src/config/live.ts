import { statSync } from "node:fs";
import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { attempt } from "../util/errors.js";
import { parseConfig } from "./load.js";
import type { Config } from "./schema.js";
import { readConfigText } from "./text.js";

const NEEDS_RESTART = ["servers", "audit"] as const;

export type ConfigChange =
  | { readonly kind: "applied"; readonly needsRestart: readonly string[] }
  | { readonly kind: "rejected"; readonly reason: string };

export interface ConfigSource {
  /** Stands in for a file that does not exist yet. */
  readonly text?: string | undefined;
  readonly parse?: typeof parseConfig | undefined;
}

/** The last good config, kept in step with its file. */
export class LiveConfig {
  #current: Config;
  #stamp: string;
  readonly #parse: typeof parseConfig;
  readonly #logPath: string | undefined;

  /** `logPath` overrides `audit.path`. */
  constructor(file: string, logPath?: string, { text, parse }: ConfigSource = {}) {
    this.#parse = parse ?? parseConfig;
    this.#logPath = logPath && resolve(logPath);
    this.#stamp = stampOf(file);
    this.#current = this.#load(file, text);
  }

  get current(): Config {
    return this.#current;
  }

  /** Costs one `stat`, so it can run before every call. Unlike a watcher, it cannot miss or trail an edit. */
  refresh(): ConfigChange | undefined {
    const stamp = stampOf(this.#current.file);
    if (stamp === this.#stamp) return undefined;
    this.#stamp = stamp;
    // An editor that is saving removes or empties the file for a moment.
    if (stamp === "") return undefined;
    try {
      return this.#apply(this.#load(this.#current.file));
    } catch (error) {
      return { kind: "rejected", reason: (error as Error).message };
    }
  }

  #load(file: string, text = readConfigText(file)): Config {
    const config = this.#parse(text, file);
    return { ...config, audit: { ...config.audit, path: this.#logPath ?? config.audit.path } };
  }

  #apply(edited: Config): ConfigChange | undefined {
    const running = this.#current;
    if (edited.hash === running.hash) return undefined;
    this.#current = { ...edited, servers: running.servers, audit: running.audit };
    return {
      kind: "applied",
      needsRestart: NEEDS_RESTART.filter((key) => !isDeepStrictEqual(edited[key], running[key])),
    };
  }
}

function stampOf(file: string): string {
  const stats = attempt(() => statSync(file));
  return stats?.size ? `${stats.ino} ${stats.size} ${stats.ctimeMs} ${stats.mtimeMs}` : "";
}
