import { describe, expect, test } from "vitest";
import { makeHome, moveServers } from "./home.js";

const GEMINI = ".gemini/settings.json";
const CLINE = ".cline/mcp.json";
const plain = { command: "x" };

describe("settings that are carried over", () => {
  test("tool filters, an empty allow list too", () => {
    const { servers } = moveServers(GEMINI, {
      a: { ...plain, includeTools: ["read", "list(all)"], excludeTools: ["wipe"] },
      b: { ...plain, includeTools: [] },
    });
    expect(servers.a.tools).toEqual({ include: ["read", "list"], exclude: ["wipe"] });
    expect(servers.b.tools.include).toEqual([]);
  });

  test("approved tools follow their new names, and the longest timeout applies", () => {
    const { entry, output } = moveServers(CLINE, {
      a: { ...plain, autoApprove: ["read"], timeout: 900 },
      "b c": { ...plain, autoApprove: ["list"], timeout: 30 },
    });
    expect(entry).toMatchObject({ autoApprove: ["a__read", "b-c__list"], timeout: 900 });
    expect(output).toContain('"timeout" of b c');
  });

  test("one server's short timeout is not imposed on the others", () => {
    expect(moveServers(GEMINI, { a: { ...plain, timeout: 5000 }, b: plain }).entry.timeout).toBeUndefined();
  });

  test("Codex's start-up time, filters and rules for single tools", () => {
    const home = makeHome({
      ".codex/config.toml": `[mcp_servers.a]
command = "x"
startup_timeout_sec = 40
disabled_tools = ["wipe"]
required = true
[mcp_servers.a.tools.push]
approval_mode = "prompt"
`,
    });
    home.init();
    const { entry, servers } = home.guard(".codex/config.toml", ["mcp_servers"]);
    expect(entry).toMatchObject({
      startup_timeout_sec: 45,
      required: true,
      tools: { a__push: { approval_mode: "prompt" } },
    });
    expect(servers.a).toMatchObject({ startup_timeout_seconds: 40, tools: { exclude: ["wipe"] } });
  });

  test("Codex's servers get the 30 s to start that it gave them", () => {
    const home = makeHome({ ".codex/config.toml": '[mcp_servers.a]\ncommand = "x"\n' });
    home.init();
    const { entry, servers } = home.guard(".codex/config.toml", ["mcp_servers"]);
    expect([servers.a.startup_timeout_seconds, entry.startup_timeout_sec]).toEqual([30, 35]);
  });

  test("Copilot CLI's list of tools", () => {
    const { entry, servers } = moveServers(".copilot/mcp-config.json", {
      all: { ...plain, tools: ["*"] },
      some: { ...plain, tools: ["read"] },
      none: { ...plain, tools: [] },
    });
    expect(entry).toMatchObject({ type: "local", tools: ["*"] });
    expect(Object.values(servers).map(({ tools }) => tools.include)).toEqual([undefined, ["read"], []]);
  });

  test("a token gets a server that admits only listed clients behind the guard", () => {
    const github = { url: "https://api.githubcopilot.com/mcp/", headers: { Authorization: "Bearer ${env:TOKEN}" } };
    expect(moveServers(".cursor/mcp.json", { github }).servers).toHaveProperty("github");
  });

  test("trust never spreads to a server that did not have it, then or later", () => {
    const { home, entry } = moveServers(GEMINI, { a: { ...plain, trust: true } });
    expect(entry.trust).toBe(true);
    home.change(GEMINI, ({ mcpServers }) => Object.assign(mcpServers, { b: plain }));
    expect(home.init()).toMatch(/hooked +b +stays, because its "trust" differs/);

    const mixed = moveServers(GEMINI, { a: { ...plain, trust: true }, b: plain });
    expect(mixed.entry.trust).toBeUndefined();
    expect(Object.keys(mixed.others)).toEqual(["a"]);
  });
});

describe("a server stays, and the user is told why", () => {
  test("if its client may have signed in to it and has hooks, until the user names the file", () => {
    const url = "https://a.example.com/mcp";
    const entries = { tracker: { url }, keyed: { url, headers: { Authorization: "a" } } };
    const { home, output, servers } = moveServers(".claude.json", entries);
    expect(Object.keys(servers)).toEqual(["keyed"]);
    expect(output).toMatch(/hooked +tracker +stays, because Claude Code may have signed in/);
    expect(output).toMatch(/To move tracker anyway: agent-guard init --from .*\.claude\.json/);
    expect(home.init("--from", home.path(".claude.json"))).toMatch(
      /move +tracker[\s\S]*no tools until[\s\S]*agent-guard login tracker --config/,
    );
  });

  test.each(["${secret:a}", "Bearer ${installation-secret:a}"])("if Copilot CLI stores its secret: %s", (TOKEN) => {
    const entries = { a: { ...plain, env: { TOKEN } }, b: plain };
    const { output, others } = moveServers(".copilot/mcp-config.json", entries);
    expect(others).toEqual({ a: entries.a });
    expect(output).toMatch(/a +stays, because Copilot CLI stores a secret/);
  });

  test("and is called hooked only if the hooks will run", () => {
    const home = makeHome({ ".claude.json": { mcpServers: { a: { ...plain, dev: true } } } });
    expect(home.init("--no-hooks")).toMatch(/unguarded +a +stays/);
    expect(home.init()).toMatch(/hooked +a +stays[\s\S]*--strict-mcp-config, use init --standalone-hooks/);
    expect(home.init("--no-hooks")).toMatch(/hooked +a +stays/);
    home.write("app/.claude/settings.json", { disableAllHooks: true });
    expect(home.init()).toMatch(/unguarded +a +stays[\s\S]*off +Claude Code +Switched off by "disableAllHooks"/);
  });

  test("for what is in its entry", () => {
    const url = "https://a.example.com/mcp";
    const reasons = [
      [{ ...plain, disabled: true }, "it is switched off"],
      [{ ...plain, enabled: false }, "it is switched off"],
      [{ ...plain, dev: { watch: "*.js" } }, 'the guard has no equivalent of "dev"'],
      [{ ...plain, sandboxEnabled: true }, 'the guard has no equivalent of "sandboxEnabled"'],
      [{ ...plain, cwd: "tools" }, 'its "cwd" is relative'],
      [{ ...plain, args: "--quiet" }, 'the guard cannot use its "args"'],
      [{ url, oauth: { clientId: "mine" } }, 'the client signs in to it \\("oauth"\\)'],
      [{ url: "https://mcp.figma.com/mcp" }, "it lets only the clients that it lists sign in"],
      [{ ...plain, includeTools: ["*"] }, "the guard would read a name in its list of tools as a pattern"],
      [{ url, type: "ws" }, 'the guard cannot use its "type"'],
      [{ url: "unix:///run/a.sock" }, "its URL is not http or https"],
      [{ settings: { level: 2 } }, "it has no command or URL"],
      [null, "it has no command or URL"],
    ];
    const staying = Object.fromEntries(reasons.map(([entry], index) => [`s${index}`, entry]));
    const { output, others, servers } = moveServers(".cursor/mcp.json", {
      ...staying,
      ok: { ...plain, description: "A" },
    });
    expect(others).toEqual(staying);
    expect(Object.keys(servers)).toEqual(["ok"]);
    for (const [index, [, reason]] of reasons.entries()) {
      expect(output).toMatch(new RegExp(`hooked +s${index} +stays, because ${reason}`));
    }
  });
});
