import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Document, isMap, isSeq, parseDocument, type YAMLMap, type YAMLSeq } from "yaml";
import { loadConfig, parseConfig } from "../config/load.js";
import { readConfigText } from "../config/text.js";
import { statePath } from "../state/folder.js";
import { attempt } from "../util/errors.js";
import type { JsonObject } from "../util/json-value.js";
import { quoteMergeKeys, writeYaml } from "./formats/yaml.js";
import { freeName } from "./names.js";
import { guardProgram } from "./programs.js";
import type { Move } from "./record.js";
import { SHARED_TEMPLATE } from "./sharing.js";

const SINKS_KEY = ["taint", "external_sinks", "tools"];
/** When a server moves again, these are the user's to keep unless the client's entry sets them. */
const USER_KEYS = ["tools", "prefix", "roots", "startup_timeout_seconds"];

/** A guard config that is being written, or added to. */
export class GuardConfig {
  readonly path: string;
  /** Its text on disk, if it exists. */
  readonly before: string | undefined;
  /** What it starts from. */
  readonly template: string;
  readonly #document: Document;
  readonly #sinks: readonly string[];
  /** The servers that were in it, by name. */
  readonly #earlier: ReadonlyMap<string, unknown>;

  constructor(path: string, isShared = false) {
    this.template = isShared ? SHARED_TEMPLATE : configTemplate();
    this.path = path;
    this.before = existsSync(path) ? readConfigText(path) : undefined;
    const text = this.before ?? this.template;
    const config = parseConfig(text, path);
    this.#document = parseDocument(text, { merge: true });
    // A config for hooks alone need not have the key, or any key.
    if (!isSeq(this.#document.get("servers")) && config.servers.length === 0) {
      if (!isMap(this.#document.contents)) this.#document.contents = this.#document.createNode({});
      this.#document.set("servers", this.#document.createNode([]));
    }
    this.#sinks = config.taint.external_sinks.tools;
    this.#earlier = new Map(config.servers.map(({ name }, index) => [name, this.#servers().items[index]]));
  }

  has(name: string): boolean {
    return this.#servers().items.includes(this.#earlier.get(name));
  }

  /** A server that is set again afterwards still gets its `USER_KEYS` back. */
  clearServers(): void {
    this.#servers().items = [];
  }

  /** Adds a server, or replaces the one with its name. */
  setServer(server: JsonObject): void {
    const servers = this.#servers();
    const old = this.#earlier.get(String(server.name));
    const index = servers.items.indexOf(old);
    const node = this.#document.createNode(server, { aliasDuplicateObjects: false }) as YAMLMap;
    quoteMergeKeys(node);
    const command = node.get("command");
    if (isSeq(command)) command.flow = true;
    if (isMap(old)) {
      node.commentBefore = old.commentBefore;
      const keys = "url" in server ? [...USER_KEYS, "oauth"] : USER_KEYS;
      for (const key of keys.filter((key) => old.has(key) && (key === "roots" || !node.has(key)))) {
        node.set(key, old.get(key, true));
      }
    }
    servers.flow = false;
    if (index >= 0) servers.items[index] = node;
    else servers.add(node);
  }

  /** Gives the patterns that were not there yet. A list in a config replaces the defaults, so it starts from them. */
  addSinks(patterns: readonly string[]): string[] {
    const added = patterns.filter((pattern) => !this.#sinks.includes(pattern));
    if (added.length === 0) return [];
    const list = this.#document.getIn(SINKS_KEY, true);
    if (isSeq(list)) {
      for (const pattern of added) list.add(this.#document.createNode(pattern));
      return added;
    }
    for (const depth of [1, 2]) {
      const key = SINKS_KEY.slice(0, depth);
      if (!isMap(this.#document.getIn(key))) this.#document.setIn(key, this.#document.createNode({}));
    }
    this.#document.setIn(SINKS_KEY, this.#document.createNode([...this.#sinks, ...added]));
    return added;
  }

  /** Throws unless the text loads. */
  toText(): string {
    const text = writeYaml(this.#document, this.before ?? "");
    parseConfig(text, this.path);
    return text;
  }

  #servers(): YAMLSeq {
    const servers = this.#document.get("servers");
    if (isSeq(servers)) return servers;
    throw new Error(`"servers" in ${this.path} is not a plain list`);
  }
}

export function configTemplate(): string {
  const schema = pathToFileURL(join(guardProgram().script, "../../agent-guard.schema.json"));
  return `# yaml-language-server: $schema=${schema}
# Written by agent-guard init, which keeps your edits. It may hold your servers' keys: keep it private.

servers: []
`;
}

/** A path for a guard config that no entry runs. One that lists no servers is the hooks', and is taken up. */
export function unusedConfigPath(name: string, moves: readonly Move[]): string {
  const pathOf = (name: string): string => statePath("configs", `${name}.yaml`);
  const taken = moves.map((move) => move.config.toLowerCase());
  const isUsed = (path: string): boolean =>
    taken.includes(path.toLowerCase()) || (existsSync(path) && attempt(() => loadConfig(path))?.servers.length !== 0);
  return pathOf(freeName(name, (each) => isUsed(pathOf(each))));
}
