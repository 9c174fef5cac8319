import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parseConfig } from "./load.js";
import type { Config } from "./schema.js";
import { readConfigText } from "./text.js";
import { type FileChange, WatchedFile } from "./watched-file.js";

const NEEDS_RESTART = ["servers", "audit"] as const;

export interface ConfigSource {
  /** Stands in for a file that does not exist yet. */
  readonly text?: string | undefined;
  readonly parse?: typeof parseConfig | undefined;
}

/** The user's last good config, kept in step with its file. Its servers and its log stay as they were at the start. */
export class LiveConfig {
  readonly parse: typeof parseConfig;
  readonly #file: WatchedFile;
  readonly #atStart: Config;
  #current: Config;

  /** `logPath` overrides `audit.path`. */
  constructor(file: string, logPath?: string, { text, parse }: ConfigSource = {}) {
    this.parse = parse ?? parseConfig;
    const path = resolve(file);
    this.#file = new WatchedFile(path, {
      read: () => {
        if (!this.#file.config) return text ?? readConfigText(file);
        // An editor that is saving removes or empties the file for a moment.
        return (existsSync(path) && readConfigText(path)) || undefined;
      },
      parse: (read) => {
        const config = this.parse(read, this.#file.config ? path : file);
        return logPath ? { ...config, audit: { ...config.audit, path: resolve(logPath) } } : config;
      },
    });
    const change = this.#file.refresh();
    if (change?.kind === "rejected") throw new Error(change.reason);
    this.#atStart = this.#current = this.#saved;
  }

  get current(): Config {
    return this.#current;
  }

  /** The keys whose edits are not in force. */
  get needsRestart(): string[] {
    return NEEDS_RESTART.filter((key) => !isDeepStrictEqual(this.#saved[key], this.#atStart[key]));
  }

  refresh(): FileChange | undefined {
    const change = this.#file.refresh();
    if (change) this.#current = { ...this.#saved, servers: this.#atStart.servers, audit: this.#atStart.audit };
    return change;
  }

  get #saved(): Config {
    return this.#file.config as Config;
  }
}
