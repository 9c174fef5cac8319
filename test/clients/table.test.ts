import { describe, expect, test } from "vitest";
import { flattenEntry } from "../../src/clients/entry.js";
import { CLI } from "../support/guard.js";
import { APP_DATA, DESKTOP, IS_WINDOWS, makeHome } from "./home.js";

const notes = { command: "notes-server", args: ["--quiet"], env: { LEVEL: "2" } };
const common = { mcpServers: { notes } };
const codex = '[mcp_servers.notes]\ncommand = "notes-server"\nargs = ["--quiet"]\nenv = { LEVEL = "2" }\n';
const goose = `extensions:
  developer:
    type: builtin
    enabled: true
  notes:
    name: notes
    type: stdio
    enabled: true
    cmd: notes-server
    args:
    - --quiet
    envs: {LEVEL: "2"}
    bundled: null
    available_tools: []
`;
const listed = `name: Mine
version: 1.0.0
schema: v1
mcpServers:
  - name: notes
    command: notes-server
    args: [--quiet]
    env: {LEVEL: "2"}
`;
const nestedZed = {
  context_servers: { notes: { command: { path: "notes-server", args: notes.args, env: notes.env } } },
};
const nestedCline = { mcpServers: { notes: { transport: { type: "stdio", ...notes }, disabled: false } } };
const copilot = { mcpServers: { notes: { type: "local", ...notes, tools: ["*"] } } };
const openCode = { mcp: { notes: { type: "local", command: ["notes-server", "--quiet"], environment: notes.env } } };
const GOOSE = IS_WINDOWS ? "AppData/Roaming/Block/goose/config/config.yaml" : ".config/goose/config.yaml";
const CLINE_IN_VSCODE = `${APP_DATA}/Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json`;

describe("each client's file is found, moved and restored", () => {
  test.each([
    ["Claude Desktop", DESKTOP, common, ["mcpServers"]],
    ["Claude Code", ".claude.json", common, ["mcpServers"]],
    ["Claude Code", "app/.mcp.json", common, ["mcpServers"]],
    ["Cursor", ".cursor/mcp.json", common, ["mcpServers"]],
    ["Cursor", "app/.cursor/mcp.json", common, ["mcpServers"]],
    ["VS Code", `${APP_DATA}/Code/User/mcp.json`, { servers: { notes } }, ["servers"]],
    ["VS Code", `${APP_DATA}/Code - Insiders/User/settings.json`, { mcp: { servers: { notes } } }, ["mcp", "servers"]],
    ["VS Code", "app/.vscode/mcp.json", { servers: { notes } }, ["servers"]],
    ["Windsurf", ".codeium/windsurf/mcp_config.json", common, ["mcpServers"]],
    ["Cline", ".cline/data/settings/cline_mcp_settings.json", nestedCline, ["mcpServers"]],
    ["Cline", CLINE_IN_VSCODE, common, ["mcpServers"]],
    ["Zed", ".config/zed/settings.json", { context_servers: { notes } }, ["context_servers"]],
    ["Zed", "app/.zed/settings.json", nestedZed, ["context_servers"]],
    ["Gemini CLI", ".gemini/settings.json", common, ["mcpServers"]],
    ["Codex", ".codex/config.toml", codex, ["mcp_servers"]],
    ["Qwen Code", ".qwen/settings.json", common, ["mcpServers"]],
    ["Copilot CLI", ".copilot/mcp-config.json", copilot, ["mcpServers"]],
    ["Copilot CLI", "app/.github/mcp.json", copilot, ["mcpServers"]],
    ["OpenCode", ".config/opencode/opencode.jsonc", openCode, ["mcp"]],
    ["OpenCode", "app/opencode.json", openCode, ["mcp"]],
    ["Goose", GOOSE, goose, ["extensions"]],
    ["Continue", ".continue/config.yaml", listed, ["mcpServers"]],
    ["Continue", "app/.continue/mcpServers/notes.yaml", listed, ["mcpServers"]],
  ])("%s: %s", (client, file, content, keys) => {
    const home = makeHome({ [file]: content });
    const before = home.snapshot();

    expect(home.init()).toContain(`(${client})`);
    const { entry, others, servers } = home.guard(file, keys);
    expect(others).not.toHaveProperty("notes");
    expect(flattenEntry(entry).args).toEqual([CLI, "run", "--config", expect.stringContaining(home.root)]);
    expect(servers).toMatchObject({
      notes: { command: ["notes-server", "--quiet"], env: { LEVEL: "2" }, roots: true },
    });

    home.init("--undo");
    expect(home.snapshot()).toEqual(before);
  });
});

test.each([
  ["VS Code", { servers: { notes } }],
  ["Zed", { context_servers: { notes } }],
  ["Codex", codex],
  ["Goose", goose],
  ["OpenCode", openCode],
  ["Copilot CLI", copilot],
  ["VS Code", { mcp: { servers: { notes } } }],
  ["Continue", listed],
  ["Gemini CLI", { mcpServers: { docs: { httpUrl: "https://docs.example.com/mcp" } } }],
  ["Cline", { mcpServers: { notes: { ...notes, autoApprove: [] } } }],
  ["your client", common],
])("--from recognises %s by content alone", (client, content) => {
  const home = makeHome({ copy: content });
  expect(home.init("--from", home.path("copy"))).toContain(`(${client})`);
});

test("a client's own variable for its folder is followed", () => {
  const home = makeHome({ "elsewhere/config.toml": codex });
  expect(home.run(["--yes"], { CODEX_HOME: home.path("elsewhere") }).status).toBe(0);
  expect(home.guard("elsewhere/config.toml", ["mcp_servers"]).servers).toHaveProperty("notes");
});

test("the entry is written in the client's dialect", () => {
  const home = makeHome({ [GOOSE]: goose, ".config/zed/settings.json": nestedZed, ".cline/mcp.json": common });
  home.init();
  const inGoose = home.guard(GOOSE, ["extensions"]);
  expect(inGoose.entry).toMatchObject({ name: "agent-guard", type: "stdio", enabled: true, cmd: expect.any(String) });
  expect(Object.keys(inGoose.others)).toEqual(["developer"]);
  expect(home.guard(".config/zed/settings.json", ["context_servers"]).entry.command).toHaveProperty("path");
  expect(home.guard(".cline/mcp.json").entry.timeout).toBe(60);
});

test("files that a client merges get entries that do not hide each other, and a config each", () => {
  const home = makeHome({ "app/.mcp.json": { mcpServers: { shared: notes } } });
  const [app, other] = [home.path("app"), home.path("other")].map((path) => path.replaceAll("\\", "/"));
  const projects = { [app]: { mcpServers: { local: notes } }, [other]: { mcpServers: { far: notes } } };
  home.write(".claude.json", { mcpServers: { user: notes }, projects });
  const before = home.snapshot();
  home.init();

  const guards = [
    home.guard(".claude.json"),
    home.guard(".claude.json", ["projects", app, "mcpServers"], "guard-2"),
    home.guard(".claude.json", ["projects", other, "mcpServers"], "guard-2"),
    home.guard("app/.mcp.json", ["mcpServers"], "guard-3"),
  ];
  expect(guards.map(({ servers }) => Object.keys(servers))).toEqual([["user"], ["local"], ["far"], ["shared"]]);
  home.init("--undo");
  expect(home.snapshot()).toEqual(before);
});
