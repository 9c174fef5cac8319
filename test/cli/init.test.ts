import { chmodSync, linkSync, lstatSync, mkdirSync, statSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { describe, expect, onTestFinished, test } from "vitest";
import { DESKTOP, IS_WINDOWS, makeHome } from "../clients/home.js";
import { expand } from "../support/fake.js";
import { referenceServer } from "../support/guard.js";

const FILE = ".cursor/mcp.json";
const SERVERS = { mcpServers: { a: { command: "a" } } };

const serverScript = (name) => referenceServer(name)[1];

/** Starts an entry as a desktop app would: in some other folder, with nothing on its PATH. */
async function launch(home, { command, args, env = {} }, clientEnv = {}) {
  const expanded = Object.entries(env).map(([name, value]) => [
    name,
    value.replace(/\$\{env:(\w+)\}/g, (_, key) => clientEnv[key]),
  ]);
  const bare = {
    ...home.env,
    PATH: home.path("nothing"),
    ...Object.fromEntries(expanded),
    INHERITED: clientEnv.INHERITED,
  };
  const client = new Client({ name: "desktop", version: "1.0.0" });
  await client.connect(
    new StdioClientTransport({ command, args, env: bare, cwd: dirname(home.root), stderr: "ignore" }),
  );
  onTestFinished(() => client.close());
  return async (name, args = {}) =>
    name ? client.callTool({ name, arguments: args }) : (await client.listTools()).tools;
}

describe("the written entry", () => {
  test("guards the real filesystem and memory servers, until --undo", async () => {
    const home = makeHome({ "notes/todo.txt": "Water the plants" });
    const memory = {
      command: "node",
      args: [serverScript("memory")],
      env: { MEMORY_FILE_PATH: home.path("memory.jsonl") },
    };
    home.write(DESKTOP, {
      mcpServers: { "My Files": { command: "node", args: [serverScript("filesystem"), home.path("notes")] }, memory },
    });
    const original = home.read(DESKTOP);
    home.init();

    const call = await launch(home, home.guard(DESKTOP).entry);
    const names = (await call()).map((tool) => tool.name);
    expect(names).toEqual(expect.arrayContaining(["My-Files__read_text_file", "memory__read_graph"]));
    const read = await call("My-Files__read_text_file", { path: home.path("notes/todo.txt") });
    expect(read.content[0].text).toBe("Water the plants");
    await call("memory__create_entities", { entities: [{ name: "fern", entityType: "plant", observations: [] }] });
    expect(home.read("memory.jsonl")).toContain("fern");
    const leak = await call("My-Files__write_file", {
      path: home.path("notes/key.txt"),
      content: expand("ghp_{alnum:36}"),
    });
    expect(leak.content[0].text).toMatch(/^Blocked by Agent Guard: secret_in_args/);

    home.init("--undo");
    expect(home.read(DESKTOP)).toBe(original);
  });

  test("gives each server its own values, what it inherited before, and nothing of the other's", async () => {
    const server = (variable) => ({
      command: "node",
      args: [serverScript("everything")],
      env: { FRUIT: `\${env:${variable}}` },
    });
    const home = makeHome({ [FILE]: { mcpServers: { a: server("FIRST"), b: server("SECOND") } } });
    home.init();
    const call = await launch(home, home.guard(FILE).entry, { FIRST: "apple", SECOND: "quince", INHERITED: "yes" });
    const [a, b] = await Promise.all(["a", "b"].map(async (name) => (await call(`${name}__get-env`)).content[0].text));
    expect([JSON.parse(a), JSON.parse(b)]).toMatchObject([{ FRUIT: "apple", INHERITED: "yes" }, { FRUIT: "quince" }]);
    expect(a).not.toContain("quince");
    expect(b).not.toContain("apple");
  });

  test.skipIf(IS_WINDOWS)("finds a command that only the terminal's PATH has, and a relative script", async () => {
    const home = makeHome({
      "bin/runner": '#!/bin/sh\nexec node "$@"\n',
      "app/server.mjs": `import ${JSON.stringify(serverScript("memory"))};`,
      "app/.mcp.json": { mcpServers: { memory: { command: "runner", args: ["server.mjs"] } } },
    });
    chmodSync(home.path("bin/runner"), 0o755);
    expect(home.run(["--yes"], { PATH: home.path("bin") }).status).toBe(0);
    const call = await launch(home, home.guard("app/.mcp.json").entry);
    expect((await call()).map((tool) => tool.name)).toContain("memory__read_graph");
  });
});

describe("doctor stands in for the client", () => {
  const guarded = (folder) => {
    const files = { command: process.execPath, args: [serverScript("filesystem"), folder] };
    const home = makeHome({ "app/notes/todo.txt": "", "app/.vscode/mcp.json": { servers: { files } } });
    home.init();
    return home;
  };

  test("with the project's folder and the terminal's variables", () => {
    const { status, stderr } = guarded("${workspaceFolder}/${env:FOLDER}").cli(["doctor"], { FOLDER: "notes" });
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  });

  test("and names the variable to set for what the client would ask", () => {
    const home = guarded("${input:folder}");
    expect(home.cli(["doctor"]).stderr).toContain("${input:folder}. In a terminal, set AGENT_GUARD_VAR_FILES_FOLDER.");
    expect(home.cli(["doctor"], { AGENT_GUARD_VAR_FILES_FOLDER: home.root })).toMatchObject({ status: 0, stderr: "" });
  });
});

describe("nothing is written", () => {
  test.each([
    ["without a terminal or --yes", SERVERS, [], 1, "Nothing was changed: there is no terminal"],
    ["in a dry run", SERVERS, ["--dry-run", "--yes"], 0, "Dry run: nothing was changed."],
    [
      "to a file that does not parse",
      '{ "mcpServers": { "a": ',
      ["--yes", "--no-hooks"],
      1,
      "it is not valid JSON (line 1",
    ],
    ["when there are no servers", { mcpServers: {} }, ["--yes", "--no-hooks"], 1, "Found no MCP servers"],
    ["when --from names no file", SERVERS, ["--yes", "--from", "missing.json"], 1, "it does not exist"],
  ])("%s", (_, content, args, status, message) => {
    const home = makeHome({ [FILE]: content });
    const before = home.snapshot();
    const result = home.run(args);
    expect(result.stdout + result.stderr).toContain(message);
    expect(result.status).toBe(status);
    expect(home.snapshot()).toEqual(before);
  });
});

test("one bad file holds up no other", () => {
  const home = makeHome({ [DESKTOP]: "{ broken", [FILE]: SERVERS });
  expect(home.run(["--yes"]).status).toBe(1);
  expect(home.guard(FILE).servers).toHaveProperty("a");
});

test("a secret reaches neither the terminal nor any file that others can read", () => {
  const secret = expand("{alnum:24}");
  const mcpServers = {
    a: { command: "a", args: ["--key", secret], env: { KEY: secret, OTHER: `\${OTHER:-x${secret.slice(0, 9)}}` } },
    b: { url: `https://me:${secret}@b.example.com/${secret}?key=${secret}`, headers: { Authorization: secret } },
    c: { command: `KEY=${secret} run` },
  };
  const home = makeHome({ "app/.mcp.json": { mcpServers } });
  expect(home.init()).not.toContain(secret.slice(0, 9));

  const holders = Object.entries(home.snapshot()).filter(([, text]) => text.includes(secret));
  expect(holders).toHaveLength(3);
  for (const [file] of holders) {
    expect(file).toContain(home.path(".agent-guard"));
    if (!IS_WINDOWS) {
      expect([statSync(file).mode & 0o777, statSync(dirname(file)).mode & 0o777]).toEqual([0o600, 0o700]);
    }
  }
});

test("a server's name stays text in the terminal", () => {
  const output = makeHome({ [FILE]: { mcpServers: { "a\u001b[2J\nb": { command: "a", "\u001b": 1 } } } }).init();
  expect(output).toContain("a\\u001b[2J\\nb");
  expect(output).not.toContain("\u001b");
});

test("a file with two names changes under both", () => {
  const home = makeHome({ [FILE]: SERVERS });
  linkSync(home.path(FILE), home.path("dotfile.json"));
  home.init();
  expect(Object.keys(home.parse("dotfile.json").mcpServers)).toEqual(["agent-guard"]);
});

test.skipIf(IS_WINDOWS)("a linked file is edited in place and keeps its mode", () => {
  const home = makeHome({ "dotfiles/cursor": SERVERS });
  chmodSync(home.path("dotfiles/cursor"), 0o640);
  mkdirSync(home.path(".cursor"));
  symlinkSync(home.path("dotfiles/cursor"), home.path(FILE));
  for (const [args, names] of [
    [[], ["agent-guard"]],
    [["--undo"], ["a"]],
  ]) {
    home.init(...args);
    expect(Object.keys(home.parse("dotfiles/cursor").mcpServers)).toEqual(names);
    expect(lstatSync(home.path(FILE)).isSymbolicLink()).toBe(true);
    expect(statSync(home.path(FILE)).mode & 0o777).toBe(0o640);
  }
});
