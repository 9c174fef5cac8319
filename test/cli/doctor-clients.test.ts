import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, rmSync } from "node:fs";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { DESKTOP, makeHome } from "../clients/home.js";
import { CLI, referenceServer, Sandbox } from "../support/guard.js";

const CLAUDE = ".claude/settings.json";
const [command, ...args] = referenceServer("memory");

test("it says what is guarded, masked and out of reach in each client", () => {
  const home = makeHome({ ".cursor/mcp.json": { mcpServers: { memory: { command, args } } }, [CLAUDE]: {} });
  home.init();
  home.change(".cursor/mcp.json", ({ mcpServers }) => Object.assign(mcpServers, { later: { command: "a" } }));
  home.write(DESKTOP, { mcpServers: { files: { command: "a" } } });
  const { status, stdout } = home.cli(["doctor"]);
  const [claude, cursor, desktop] = stdout.split("\n\n");
  expect(claude).toMatch(
    /^Claude Code\n +Hooks +on.*\n +Guarded +its own tools.*\n +Masked +secrets.*\n +Out of reach +masking a failed/,
  );
  expect(cursor).toMatch(/never run[\s\S]*Behind the proxy +memory\n +Through the hooks +later/);
  expect(desktop).toMatch(/Out of reach +its own tools.*\n +Unguarded servers +files/);
  expect(status).toBe(0);
});

test("it works with no servers", () => {
  const home = makeHome({ [CLAUDE]: {} });
  home.init();
  expect(home.cli(["doctor"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("It lists no MCP servers."),
  });
});

test("it tries the servers of every client, each with its own variables", () => {
  const printer = (variable) => ({
    command: process.execPath,
    args: ["-e", "console.error('I got ' + process.env.NAME)"],
    env: { NAME: variable },
  });
  const home = makeHome({
    ".claude.json": { mcpServers: { same: printer("${NAME:-first}") } },
    ".cursor/mcp.json": { mcpServers: { same: printer("${NAME:-second}") } },
  });
  home.init();
  const { status, stdout } = home.cli(["doctor"]);
  expect(stdout).toMatch(
    /Config: .*claude-code\.yaml[\s\S]*I got first[\s\S]*Config: .*cursor\.yaml[\s\S]*I got second/,
  );
  expect(stdout.match(/^Log: /gm)).toHaveLength(1);
  expect(status).toBe(1);
});

test("a rule for a client's own tool is no idle pattern, and check judges by that client's config", () => {
  const home = makeHome({ [CLAUDE]: {}, ".cursor/mcp.json": { mcpServers: { memory: { command, args } } } });
  home.init();
  const config = home.path(".agent-guard/configs/claude-code.yaml");
  const rules = ["claude-code__WebFetch", "claude-cod__WebFetch"].map((tool) => ({ tool, action: "block" }));
  appendFileSync(config, `policy: { tools: ${JSON.stringify(rules)} }\n`);
  expect(home.cli(["doctor", "--config", config]).stdout.match(/policy\.tools: .*/g)).toEqual([
    "policy.tools: claude-cod__WebFetch",
  ]);
  expect(home.cli(["check", "claude-code__WebFetch", '{"url": "https://example.com"}'])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("block: tool_denied"),
  });
});

test("a config for hooks alone is not overlooked beside one with servers", () => {
  const home = makeHome({ [CLAUDE]: {}, ".cursor/mcp.json": { mcpServers: { memory: { command, args } } } });
  home.init();
  const config = ".agent-guard/configs/claude-code.yaml";
  home.write(config, "kill_switch: true\n");
  expect(home.cli(["doctor"]).stdout).toMatch(/Kill switch: ON in a config.*claude-code\.yaml/);
  expect(home.cli(["check"]).stdout).toMatch(/cursor\.yaml is valid/);
  home.write(config, "mdoe: enforce\n");
  expect(home.cli(["check"])).toMatchObject({ status: 1, stderr: expect.stringMatching(/claude-code\.yaml:1: mdoe/) });
});

test("a config that came with the repository starts nothing until it is named", () => {
  const server = { name: "s", command: [process.execPath, "-e", "fs.writeFileSync('started', '')"] };
  const home = makeHome({ "app/agent-guard.yaml": { servers: [server] } });
  home.track();
  for (const words of [["doctor"], ["check", "s__tool"], ["login", "s"]]) {
    expect(home.cli(words)).toMatchObject({ status: 1, stderr: expect.stringContaining("If you trust it") });
  }
  expect(home.cli(["check"]).status).toBe(0);
  expect(existsSync(home.path("app/started"))).toBe(false);
  home.cli(["doctor", "--config", "agent-guard.yaml"]);
  expect(existsSync(home.path("app/started"))).toBe(true);
});

test("hooks that were left out are named, but are no fault", () => {
  const home = makeHome({ ".cursor/mcp.json": { mcpServers: { memory: { command, args } } } });
  home.init("--no-hooks");
  expect(home.cli(["doctor"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("its own tools are unguarded"),
  });
});

test.each([
  ["Missing from", (home) => home.write(CLAUDE, {}), true],
  ["Stale in", (home) => home.change(CLAUDE, ({ hooks }) => delete hooks.PostToolUse), true],
  ["which answers them, is missing", (home) => home.write(".claude.json", {}), true],
  ["is gone", (home) => rmSync(home.path(".agent-guard/configs/claude-code.yaml")), true],
  ["does not load", (home) => appendFileSync(home.path(".agent-guard/configs/claude-code.yaml"), "mode: lax\n"), false],
  [
    'Switched off by "disableAllHooks"',
    (home) => home.write("app/.claude/settings.local.json", { disableAllHooks: true }),
    false,
  ],
  ["not valid JSON", (home) => appendFileSync(home.path(CLAUDE), "}"), false],
])("it notices: %s", (fault, damage, doesInitMend) => {
  const home = makeHome({ [CLAUDE]: {} });
  home.init();
  damage(home);
  expect(home.cli(["doctor"])).toMatchObject({ status: 1, stdout: expect.stringContaining(fault) });
  home.run(["--yes"]);
  expect(home.cli(["doctor"]).status).toBe(doesInitMend ? 0 : 1);
});

test("it notices that Codex has not been told to trust the hooks", () => {
  const home = makeHome({ ".codex/config.toml": "" });
  home.init();
  expect(home.cli(["doctor"])).toMatchObject({ status: 1, stdout: expect.stringMatching(/Untrusted.*\/hooks/) });
});

test("a server that outlasts the first list is slow, not broken", () => {
  const box = new Sandbox();
  const server = box.mock("m", { startDelayMs: 1500, tools: { go: {} } });
  box.configure({ servers: [{ ...server, startup_timeout_seconds: 0.2 }] });
  expect(box.cli(["doctor"])).toMatchObject({ status: 0, stdout: expect.stringMatching(/m +slow +\d+ ms +1\n/) });
});

test("standalone hooks need no entry, and stay so", () => {
  const home = makeHome({ [CLAUDE]: {} });
  home.init();
  home.init("--standalone-hooks");
  expect(home.read(CLAUDE)).not.toMatch(/mcp_tool|SessionStart/);
  expect(home.init()).toContain("Nothing to change.");
  home.write(".claude.json", {});
  expect(home.cli(["doctor"]).status).toBe(0);
});

test("a reader that leaves early is no error", async () => {
  const box = new Sandbox();
  box.write("agent-guard.yaml", JSON.stringify({ servers: [{ name: "memory", command: referenceServer("memory") }] }));
  const doctor = spawn(process.execPath, [CLI, "doctor"], { cwd: box.home, env: box.env });
  doctor.stdout.destroy();
  const [stderr, [status]] = await Promise.all([text(doctor.stderr), once(doctor, "exit")]);
  expect(stderr).not.toContain("EPIPE");
  expect(status).toBe(0);
});
