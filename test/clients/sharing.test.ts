import { chmodSync, cpSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { expand } from "../support/fake.js";
import { IS_WINDOWS, makeHome } from "./home.js";

const FILE = "app/.mcp.json";
const CONFIG = "app/agent-guard.claude-code.yaml";
const notes = { command: "./bin/notes", args: ["--url", "http://localhost:80/a"], env: { TOKEN: "${NOTES_TOKEN}" } };

function repository(mcpServers, files = {}) {
  const home = makeHome({ [FILE]: { mcpServers }, "app/bin/notes": "", ".claude/settings.json": {}, ...files });
  home.track();
  return home;
}

function withGuardOnPath(home) {
  home.write("bin/agent-guard", "");
  chmodSync(home.path("bin/agent-guard"), 0o755);
  return { PATH: home.path("bin") };
}

test("a tracked file is left as it is, and the hooks guard its servers", () => {
  const home = repository({ notes }, { "app/.zed/settings.json": { context_servers: { notes } } });
  const tracked = () => [home.read(FILE), home.read("app/.zed/settings.json")];
  const before = tracked();
  expect(home.init()).toMatch(/hooked +notes +stays, because git tracks.*--shared[\s\S]*unguarded +notes +stays/);
  expect(tracked()).toEqual(before);
  expect(home.cli(["doctor"])).toMatchObject({ status: 0, stdout: expect.stringMatching(/Through the hooks +notes/) });
});

test("a file that git does not track is the user's own", () => {
  const home = repository({});
  home.write("app/.cursor/mcp.json", { mcpServers: { notes } });
  expect(home.init()).toMatch(/move +notes/);
});

describe("--shared", () => {
  test("writes an entry and a config that hold nothing of this machine, and undoes them", () => {
    const home = repository({ notes }, { "app/.cursor/mcp.json": { mcpServers: { notes } } });
    const before = home.snapshot();
    home.init("--shared");
    const { entry, servers } = home.guard(FILE, ["mcpServers"], "guard-0");
    expect(entry).toEqual({
      type: "stdio",
      command: "agent-guard",
      args: ["run", "--config", "agent-guard.claude-code.yaml"],
      env: { AGENT_GUARD_VAR_NOTES_NOTES_TOKEN: "${NOTES_TOKEN}" },
    });
    expect(servers.notes).toMatchObject({ command: [notes.command, ...notes.args], cwd: "." });
    expect(home.read(CONFIG)).not.toMatch(/[\s"'=[]\/\w|file:/);
    expect(home.read("app/.cursor/mcp.json")).toContain("${workspaceFolder}/agent-guard.cursor.yaml");
    expect(home.init("--shared")).toContain("Nothing to change.");
    home.init("--undo");
    expect(home.snapshot()).toEqual(before);
  });

  test("leaves out a server with a secret or an absolute path", () => {
    const [token, password] = [expand("ghp_{alnum:36}"), expand("{alnum:14}")];
    const unfit = [
      { command: "a", args: [token] },
      { command: "a", args: ["--password", password] },
      { command: "a", args: [`postgres://app:${password}@db/app`] },
      { command: "a", env: { API_KEY: password } },
      { command: "a", env: { A: `\${TOKEN:-${password}}` } },
      { url: `https://a.example.com/mcp?key=${password}` },
      { url: "https://a.example.com/mcp", headers: { Authorization: `Basic ${password}` } },
      { command: "/opt/a" },
      { command: "a", args: ["--root=C:\\data"] },
      { command: "a", cwd: "/srv" },
    ];
    const home = repository({ notes, ...unfit });
    expect(home.init("--shared").match(/stays, because it (may hold a secret|holds an absolute path)/g)).toHaveLength(
      10,
    );
    expect(Object.keys(home.guard(FILE, ["mcpServers"], "guard-0").servers)).toEqual(["notes"]);
  });

  test("a later server joins only on request, and a private entry is never passed off as shared", () => {
    const home = repository({ notes });
    home.init("--shared");
    home.change(FILE, ({ mcpServers }) => Object.assign(mcpServers, { later: notes }));
    expect(home.init()).toMatch(/later +stays, because the file's entry is shared/);
    expect(home.init("--shared")).toMatch(/move +later/);

    const other = repository({ notes });
    other.init("--from", ".mcp.json");
    expect(other.run(["--yes", "--shared"])).toMatchObject({ status: 1, stderr: expect.stringContaining("--undo") });
  });

  test.skipIf(IS_WINDOWS)("a teammate's clone needs only the guard on the PATH, and is told what is missing", () => {
    const author = repository({ notes });
    author.init("--shared");
    const home = makeHome({ ".claude/settings.json": {} });
    cpSync(author.path("app"), home.path("app"), { recursive: true });
    expect(home.init()).toMatch(/broken +guard-0 +cannot start: agent-guard is not on your PATH/);
    expect(home.read(FILE)).toBe(author.read(FILE));
    const env = withGuardOnPath(home);
    expect(home.cli(["doctor"], env).status).toBe(0);
    rmSync(home.path(CONFIG));
    expect(home.cli(["doctor"], env)).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("yaml is not on this"),
    });
  });
});

test.each([
  ["/home/ann/.nvm/bin/node", "/home/ann/.nvm/bin/node"],
  [process.execPath, "/home/ann/dist/agent-guard.js"],
])("an entry with a teammate's paths is not said to be well: %s", (command, missing) => {
  const args = ["/home/ann/dist/agent-guard.js", "run", "--config", "/home/ann/.agent-guard/configs/app.yaml"];
  const home = repository({ "guard-2": { command, args } });
  const fault = `cannot start: ${missing} is not on this machine`;
  expect(home.init()).toContain(fault);
  expect(home.cli(["doctor"])).toMatchObject({ status: 1, stdout: expect.stringContaining(fault) });
});
