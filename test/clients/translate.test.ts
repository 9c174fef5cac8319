import { delimiter } from "node:path";
import { describe, expect, test } from "vitest";
import { DESKTOP, makeHome, moveServers } from "./home.js";

const CURSOR = ".cursor/mcp.json";
const VSCODE = "app/.vscode/mcp.json";

describe("variables", () => {
  test("those that the client expands stay in the entry's env, and are flagged", () => {
    const server = { command: "db", args: ["${workspaceFolder}/data"], env: { TOKEN: "${input:db-token}" } };
    const { entry, servers, output } = moveServers(VSCODE, { db: server }, "servers");
    expect(entry.env).toEqual({
      AGENT_GUARD_VAR_DB_WORKSPACEFOLDER: "${workspaceFolder}",
      AGENT_GUARD_VAR_DB_DB_TOKEN: "${input:db-token}",
    });
    expect(servers.db.command).toEqual(["db", "${AGENT_GUARD_VAR_DB_WORKSPACEFOLDER}/data"]);
    expect(servers.db.env).toEqual({ TOKEN: "${AGENT_GUARD_VAR_DB_DB_TOKEN}" });
    expect(output).toContain("${workspaceFolder}, ${input:db-token}");
  });

  test("names that would collide are kept apart", () => {
    const { entry, servers } = moveServers(CURSOR, {
      "a-b": { command: "x", env: { KEY: "${env:KEY}" } },
      a_b: { command: "x", env: { KEY: "${input:KEY}" } },
    });
    const forwarded = (name) => entry.env[servers[name].env.KEY.slice(2, -1)];
    expect([forwarded("a-b"), forwarded("a_b")]).toEqual(["${env:KEY}", "${input:KEY}"]);
  });

  test("what the client does not expand stays literal, and is flagged", () => {
    const { entry, servers, output } = moveServers(DESKTOP, { a: { command: "x", args: ["${env:A}", "$HOME"] } });
    expect(entry.env).toBeUndefined();
    expect(servers.a.command).toEqual(["x", "$${env:A}", "$HOME"]);
    expect(output).toContain("as written: a");
  });

  test("Gemini CLI's $NAME is forwarded, unless the server expands it from its own env", () => {
    const bridge = { command: "x", args: ["$OUTER", "Auth:${INNER}"], env: { INNER: "Bearer $OUTER" } };
    const { entry, servers } = moveServers(".gemini/settings.json", { a: bridge });
    expect(entry.env).toEqual({ AGENT_GUARD_VAR_A_OUTER: "$OUTER" });
    expect(servers.a.command).toEqual(["x", "${AGENT_GUARD_VAR_A_OUTER}", "Auth:$${INNER}"]);
  });

  test("Codex is asked to forward what each server named", () => {
    const home = makeHome({
      ".codex/config.toml": `[mcp_servers.a]
command = "x"
env_vars = ["A_KEY"]
[mcp_servers.b]
url = "https://b.example.com/mcp"
bearer_token_env_var = "B_TOKEN"
http_headers = { X-Team = "blue" }
env_http_headers = { X-Org = "B_ORG" }
`,
    });
    home.init();
    const { entry, servers } = home.guard(".codex/config.toml", ["mcp_servers"]);
    expect(entry.env_vars).toEqual(["A_KEY", "B_TOKEN", "B_ORG"]);
    expect(servers.a).toMatchObject({ env: { A_KEY: "${A_KEY:-}" }, inherit_env: false });
    expect(servers.b.headers).toEqual({ "X-Team": "blue", "X-Org": "${B_ORG:-}", Authorization: "Bearer ${B_TOKEN}" });
  });
});

describe("folders", () => {
  test("a relative cwd and envFile start at the project", () => {
    const { home, servers } = moveServers(VSCODE, { a: { command: "x", cwd: "tools", envFile: ".env" } }, "servers");
    expect(servers.a).toMatchObject({ cwd: home.path("app/tools"), env_file: home.path("app/.env") });
  });

  test("only a server that names something in its project is tied to that folder", () => {
    const mcpServers = { a: { command: "php", args: ["artisan"] }, b: { command: "npx", args: ["-y", "b"] } };
    const home = makeHome({ "app/.mcp.json": { mcpServers }, "app/artisan": "" });
    home.init();
    const { servers } = home.guard("app/.mcp.json");
    expect([servers.a.cwd, servers.b.cwd]).toEqual([home.path("app"), undefined]);
  });

  test("VS Code's ~ and its PATH, which extends the inherited one, keep their meaning", () => {
    const server = { command: "x", args: ["~/notes"], env: { PATH: "/opt/x", UNSET: null, PORT: 80 } };
    const { home, servers } = moveServers(VSCODE, { a: server }, "servers");
    expect(servers.a.command).toEqual(["x", `${home.root}/notes`]);
    expect(servers.a.env).toEqual({ PATH: expect.stringMatching(`^\\$\\{PATH.*\\}${delimiter}/opt/x$`), PORT: "80" });
  });
});

test.each([
  [{ url: "https://a.example.com/mcp" }, { transport: "auto", allow_http: false }],
  [{ type: "sse", url: "https://a.example.com/mcp" }, { transport: "sse" }],
  [{ type: "streamableHttp", url: "https://a.example.com/mcp", headers: { A: "b" } }, { headers: { A: "b" } }],
  [{ serverUrl: "https://a.example.com/mcp" }, { url: "https://a.example.com/mcp" }],
  [{ httpUrl: "https://a.example.com/mcp", url: "https://old.example.com" }, { url: "https://a.example.com/mcp" }],
  [{ url: "http://localhost:3000/mcp" }, { allow_http: false }],
  [{ url: "http://wiki.test/mcp" }, { allow_http: true }],
])("the remote entry %j moves", (entry, expected) => {
  expect(moveServers(".qwen/settings.json", { a: entry }).servers.a).toMatchObject(expected);
});

test("names are made legal and stay distinct, and a legal one is kept", () => {
  const names = ["My Notes", "My-Notes", "a__b", "@scope/café.db", "日本", "__proto__"];
  const { servers } = moveServers(CURSOR, Object.fromEntries(names.map((name) => [name, { command: "x" }])));
  expect(Object.keys(servers)).toEqual(["My-Notes-2", "My-Notes", "a_b", "scope-cafe-db", "server", "proto"]);
});

test("sinks are proposed beside the defaults", () => {
  const { config, output } = moveServers(CURSOR, {
    fs: { command: "npx", args: ["@modelcontextprotocol/server-filesystem", "/srv/github/mail"] },
    code: { command: "npx", args: ["@modelcontextprotocol/server-github"] },
    lint: { command: "uvx", args: ["--from", "git+https://github.com/example/lint-mcp", "lint-mcp"] },
    teamWiki: { command: "x" },
    docs: { url: "https://docs.example.com/mcp?apiKey=a" },
    slack: { command: "x" },
  });
  const defaults = ["http__*", "email__*", "slack__*", "*send*", "*post*"];
  expect(config.taint.external_sinks.tools).toEqual([...defaults, "code__*", "teamWiki__*"]);
  expect(output).toContain("Remote, and so always sinks: docs__*");
});

test("~/ in a Cursor server is the home folder", () => {
  const { home, servers } = moveServers(".cursor/mcp.json", { a: { command: "~/bin/a", args: ["~/notes", "a~/b"] } });
  expect(servers.a.command).toEqual([`${home.root}/bin/a`, `${home.root}/notes`, "a~/b"]);
});

test("a variable may be named <<", () => {
  expect(moveServers(".cursor/mcp.json", { a: { command: "a", env: { "<<": "b" } } }).servers.a.env).toEqual({
    "<<": "b",
  });
});

test("numbers in YAML keep their digits, in what moves and in what does not", () => {
  const others = "pin: 007\nid: 9007199254740993\nrate: 1.10\nmask: 0xFF\nbig: 1e3\n";
  const server = "mcpServers:\n  - name: a\n    command: a\n    args: [007, 9007199254740993]\n    env: {V: 1.10}\n";
  const home = makeHome({ ".continue/config.yaml": others + server });
  home.init();
  expect(home.read(".continue/config.yaml")).toContain(others);
  expect(home.guard(".continue/config.yaml").servers.a).toMatchObject({
    command: ["a", "007", "9007199254740993"],
    env: { V: "1.10" },
  });
});

test("OpenCode goes on filling in its own variables, and its entry is repaired", () => {
  const file = ".config/opencode/opencode.json";
  const docs = { type: "remote", url: "https://a.example.com/mcp", headers: { Authorization: "Bearer {env:KEY}" } };
  const { home, entry, servers } = moveServers(file, { docs }, "mcp");
  expect(entry.environment).toEqual({ AGENT_GUARD_VAR_DOCS_KEY: "{env:KEY}" });
  expect(servers.docs.headers.Authorization).toBe("Bearer ${AGENT_GUARD_VAR_DOCS_KEY}");
  home.change(file, ({ mcp }) => mcp["agent-guard"].command.splice(0, 1, home.path("gone/node")));
  home.init();
  expect(home.guard(file, ["mcp"]).entry).toEqual(entry);
});
