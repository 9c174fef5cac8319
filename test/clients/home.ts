import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { expect, onTestFinished } from "vitest";
import { valueAt } from "../../src/clients/client.js";
import { readClientFile } from "../../src/clients/client-file.js";
import { flattenEntry } from "../../src/clients/entry.js";
import { loadConfig } from "../../src/config/load.js";
import { CLI } from "../support/guard.js";

export const IS_WINDOWS = process.platform === "win32";
export const APP_DATA =
  { darwin: "Library/Application Support", win32: "AppData/Roaming" }[process.platform] ?? ".config";
export const DESKTOP = `${APP_DATA}/Claude/claude_desktop_config.json`;

/** A scratch home folder holding `files`, with a project in `app`. An object is written as JSON. */
export function makeHome(files = {}) {
  const root = realpathSync.native(mkdtempSync(join(tmpdir(), "agent-guard-init-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true, maxRetries: 5 }));
  const path = (name) => join(root, name);
  const env = { HOME: root, USERPROFILE: root, APPDATA: path("AppData/Roaming"), SYSTEMROOT: process.env.SYSTEMROOT };
  const home = {
    root,
    env,
    path,
    read: (name) => readFileSync(path(name), "utf8"),
    parse: (name) => readClientFile(path(name)).root,
    write(name, content) {
      const isText = typeof content === "string" || Buffer.isBuffer(content);
      mkdirSync(dirname(path(name)), { recursive: true });
      writeFileSync(path(name), isText ? content : `${JSON.stringify(content, null, 2)}\n`);
    },
    /** Edits a plain JSON file, as its client or its user would. */
    change(name, edit) {
      const value = home.parse(name);
      edit(value);
      home.write(name, value);
    },
    /** Every file's name and text. */
    snapshot: () =>
      Object.fromEntries(
        readdirSync(root, { recursive: true, withFileTypes: true })
          .filter((entry) => entry.isFile())
          .map((entry) => join(entry.parentPath, entry.name))
          .map((file) => [file, readFileSync(file, "utf8")]),
      ),
    /** Makes the project a repository, in which git tracks all that is there. */
    track() {
      for (const args of [["init"], ["add", "--force", "."]])
        execFileSync("git", args, { cwd: path("app"), stdio: "ignore" });
    },
    run: (args, extraEnv = {}) => home.cli(["init", ...args], extraEnv),
    cli(args, extraEnv = {}) {
      const options = { cwd: path("app"), env: { ...env, ...extraEnv }, encoding: "utf8" };
      const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], options);
      return { status, stdout, stderr };
    },
    /** Runs `init --yes`, which must succeed, and gives what it printed. */
    init(...args) {
      const { status, stdout, stderr } = home.run(["--yes", ...args]);
      expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
      return stdout;
    },
    /** A guard entry, the entries beside it, and the config that it names. */
    guard(name, keys = ["mcpServers"], entryName = "agent-guard") {
      const { [entryName]: entry, ...others } = valueAt(home.parse(name), keys);
      const config = loadConfig(
        resolve(path("app"), flattenEntry(entry).args.at(-1).replace("${workspaceFolder}", ".")),
      );
      const servers = Object.fromEntries(config.servers.map((server) => [server.name, server]));
      return { entry, others, config, servers };
    },
  };
  mkdirSync(path("app"));
  for (const [name, content] of Object.entries(files)) home.write(name, content);
  return home;
}

/** Moves `servers` out of one client's file. */
export function moveServers(file, servers, key = "mcpServers") {
  const home = makeHome({ [file]: { [key]: servers } });
  const output = home.init();
  return { home, output, ...home.guard(file, [key]) };
}
