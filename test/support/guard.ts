import { spawn, spawnSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { inject, onTestFinished } from "vitest";
import { stringify } from "yaml";
import { RawClient } from "./raw-client.js";

const fromRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export const CLI = fromRoot("dist/agent-guard.js");

/** The command of a reference server: "filesystem", "everything" or "memory". */
export const referenceServer = (name, ...args) => [
  process.execPath,
  inject("servers")[name] ?? fromRoot(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`),
  ...args,
];

/** The command of one of the tests' own servers, by its name in bundle-servers.ts. */
export const bundledServer = (name, ...args) => [process.execPath, inject("servers")[name], ...args];

export const textOf = (result) => result.content.map((block) => block.text ?? "").join("\n");

const readLines = (file) => (existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1) : []);

/** Each of these would lead `init` and `doctor` out of a scratch home, to the developer's own clients. */
const NO_CLIENT_FOLDERS = Object.fromEntries(
  "APPDATA XDG_CONFIG_HOME CLAUDE_CONFIG_DIR CODEX_HOME GEMINI_CLI_HOME COPILOT_HOME CLINE_DIR"
    .split(" ")
    .map((name) => [name, ""]),
);

/** A scratch home folder, removed when the test ends, in which the built CLI runs. */
export class Sandbox {
  home = realpathSync.native(mkdtempSync(join(tmpdir(), "guard-")));
  configFile = this.path("agent-guard.yaml");
  logFile = this.path(".agent-guard", "audit.log");
  env = { ...process.env, ...NO_CLIENT_FOLDERS, HOME: this.home, USERPROFILE: this.home, AGENT_GUARD_RUN_ID: "" };
  #clients = [];

  constructor() {
    onTestFinished(async () => {
      await Promise.all(this.#clients.map((client) => client.close()));
      rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
    });
  }

  path(...names) {
    return join(this.home, ...names);
  }

  /** Replaces a file in one step, and gives its path. */
  write(name, content) {
    const file = this.path(name);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(`${file}.new`, content);
    renameSync(`${file}.new`, file);
    return file;
  }

  configure(config) {
    this.write("agent-guard.yaml", typeof config === "string" ? config : stringify(config));
  }

  /**
   * The config entry of a recording mock. Calling it again changes what a running mock answers.
   *
   * `tools` maps a name to a step, with any extra fields of the tool under `definition`; `methods` maps any other
   * method to a step. A step answers with `text`, `result`, `error`, `raw` (a line, with $ID), `texts` chosen `by` an
   * argument, `echo`, `env`, or the client's reply to `ask`. It may first `notify`, report `progress`, write `stderr`,
   * wait `delayMs`, `hang` or `exit`. Other keys: `resources` (URI to text), `templates`, `prompts`, `instructions`,
   * `rawTools`, `pageSize`, `stuckCursor`, `banner`, `startDelayMs`, `exitAtStart`, `stubborn`. While the spec says
   * `held`, the handshake is not answered.
   */
  mock(name, spec = {}, entry = {}) {
    const specFile = this.write(`mocks/${encodeURIComponent(name)}.json`, JSON.stringify(spec));
    return {
      name,
      command: [process.execPath, fromRoot("test/support/mock-server.mjs"), specFile, `${specFile}l`],
      ...entry,
    };
  }

  /** The lines that a mock has received, as sent. */
  receivedLines(name) {
    return readLines(this.path(`mocks/${encodeURIComponent(name)}.jsonl`));
  }

  /** The messages that a mock has received, or those of one method. */
  received(name, method?) {
    const messages = this.receivedLines(name).map((line) => JSON.parse(line));
    return method === undefined ? messages : messages.filter((message) => message.method === method);
  }

  pidsOf(name) {
    return this.received(name).flatMap(({ pid }) => pid ?? []);
  }

  logText() {
    return readLines(this.logFile).join("\n");
  }

  records(phase?) {
    const records = readLines(this.logFile).map((line) => JSON.parse(line));
    return phase === undefined ? records : records.filter((record) => record.phase === phase);
  }

  /** Runs a command to its end. */
  cli(args, options = {}) {
    return spawnSync(process.execPath, [CLI, ...args], { cwd: this.home, env: this.env, encoding: "utf8", ...options });
  }

  /** Launches any stdio server, without a handshake. */
  launch([program, ...args], env = {}, cwd = this.home) {
    const client = new RawClient(spawn(program, args, { cwd, env: { ...this.env, ...env } }));
    this.#clients.push(client);
    return client;
  }

  /** Writes the config if one is given, launches `agent-guard run` and shakes hands. */
  async start(config?, { args = [], env = {}, ...hello } = {}) {
    if (config !== undefined) this.configure(config);
    const client = this.launch([process.execPath, CLI, "run", "--config", this.configFile, ...args], env);
    await client.initialize(hello);
    return client;
  }
}
