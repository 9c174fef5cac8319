import { describe, expect, test } from "vitest";
import { Sandbox } from "../support/guard.js";
import { APP_DATA, makeHome, moveServers } from "./home.js";

const plain = { command: "x" };
const mcpServers = { git: plain, notes: plain };
const CLAUDE = ".claude/settings.json";
const LOCAL = "app/.claude/settings.local.json";
const GEMINI = ".gemini/settings.json";
const OPENCODE = ".config/opencode/opencode.json";

/** Each client with the servers `git` and `notes`, and with `other` among the projects that it knows. */
const USERS = {
  claude: (other) => ({ ".claude.json": { mcpServers, projects: { [other]: {} } } }),
  gemini: (other) => ({ [GEMINI]: { mcpServers }, ".gemini/projects.json": { projects: { [other]: "other" } } }),
  qwen: (other) => ({
    ".qwen/settings.json": { mcpServers },
    ".qwen/projects/other/chats/1.jsonl": `${JSON.stringify({ cwd: other })}\n{}\n`,
  }),
  codex: (other) => ({
    ".codex/config.toml": `mcp_servers.git.command = "x"\nmcp_servers.notes.command = "x"\n[projects.'${other}']\ntrust_level = "trusted"\n`,
  }),
  copilot: (other) => ({
    ".copilot/mcp-config.json": { mcpServers },
    ".copilot/config.json": { trustedFolders: [other] },
  }),
  opencode: () => ({
    [OPENCODE]: { mcp: { git: { type: "local", command: ["x"] }, notes: { type: "local", command: ["x"] } } },
  }),
  cursor: () => ({ ".cursor/mcp.json": { mcpServers } }),
  vscode: () => ({ [`${APP_DATA}/Code/User/mcp.json`]: { servers: mcpServers } }),
  zed: () => ({ ".config/zed/settings.json": { context_servers: mcpServers } }),
};

function userOf(client, file, content) {
  const home = makeHome();
  const files = USERS[client](home.path("other"));
  const isMerged = typeof files[file] === "object";
  for (const [name, value] of Object.entries({ ...files, [file]: isMerged ? { ...files[file], ...content } : content }))
    home.write(name, value);
  return home;
}

const moved = (output) => [...output.matchAll(/^ +move +(\S+)/gm)].map(([, name]) => name);
const deny = (...rules) => ({ permissions: { deny: rules } });
const allow = (...rules) => ({ permissions: { allow: rules } });
const hook = (event, matcher, command = "check") => ({ hooks: { [event]: [{ matcher, hooks: [{ command }] }] } });
const agent = (lines) => `---\nname: a\ndescription: Use it when: asked\n${lines}\n---\nCall mcp__notes__read.\n`;
const policy = (lines) => `[[rule]]\n${lines}\ndecision = "deny"\npriority = 100\n`;

describe("a server stays where it is", () => {
  test.each([
    ["claude", CLAUDE, deny("mcp__git__push")],
    ["claude", CLAUDE, deny("mcp__git")],
    ["claude", CLAUDE, deny("mcp__gi*")],
    ["claude", LOCAL, { permissions: { ask: ["mcp__git__*"] } }],
    ["claude", "other/.claude/settings.json", deny("mcp__git__push")],
    ["claude", ".claude/remote-settings.json", deny("mcp__git__push")],
    ["claude", CLAUDE, { deniedMcpServers: [{ serverName: "git" }] }],
    ["claude", ".claude.json", { projects: { "/srv/a": { disabledMcpServers: ["git"] } } }],
    ["claude", "other/.mcp.json", { mcpServers: { git: { command: "x", args: ["--read-only"] } } }],
    ["claude", ".claude/agents/team/a.md", agent("disallowedTools: Write, mcp__git__push")],
    ["claude", "other/.claude/agents/a.md", `\uFEFF${agent("tools:\n  - mcp__git").replaceAll("\n", "\r\n")}`],
    ["claude", ".claude/agents/a.md", agent("mcpServers: [git]")],
    ["claude", ".claude/skills/a/SKILL.md", agent("allowed-tools: Bash(ls *) mcp__git__log")],
    ["claude", CLAUDE, hook("PreToolUse", "Bash|mcp__git__.*")],
    ["claude", CLAUDE, hook("PostToolUse", "^mcp__git__(push|tag)$")],
    ["claude", CLAUDE, hook("PostToolUse", "*", "grep mcp__git__push")],
    ["claude", CLAUDE, { hooks: { Stop: [{ hooks: [{ type: "mcp_tool", server: "git", tool: "status" }] }] } }],
    ["claude", ".claude/plugins/cache/a/b/1/hooks/hooks.json", hook("PreToolUse", "mcp__git__push")],
    ["gemini", GEMINI, { mcp: { excluded: ["Git"] } }],
    ["gemini", GEMINI, { mcp: { allowed: ["notes", "agent-guard"] } }],
    ["gemini", GEMINI, { tools: { allowed: ["mcp_git_log"] } }],
    ["gemini", GEMINI, hook("BeforeTool", "mcp_git_.*")],
    ["gemini", "other/.gemini/settings.json", { tools: { exclude: ["mcp_git_push"] } }],
    ["gemini", ".gemini/mcp-server-enablement.json", { git: { enabled: false } }],
    ["gemini", ".gemini/policies/a.toml", policy('mcpName = "git"')],
    ["gemini", ".gemini/policies/a.toml", policy('toolName = ["glob", "mcp_git_*"]')],
    ["qwen", "other/.qwen/settings.json", deny("mcp__git")],
    ["qwen", ".qwen/settings.json", { mcp: { excluded: ["g*"] } }],
    ["qwen", ".qwen/settings.json", { tools: { disabled: ["mcp__git__push"] } }],
    ["codex", "other/.codex/config.toml", '[mcp_servers.git]\ndisabled_tools = ["push"]\n'],
    ["codex", ".codex/review.config.toml", "mcp_servers.git.enabled = false\n"],
    ["codex", ".codex/hooks.json", hook("PreToolUse", "mcp__git__push")],
    ["copilot", "other/.github/copilot/settings.json", { disabledMcpServers: ["git"] }],
    ["copilot", ".copilot/agents/a.agent.md", agent('tools: ["read", "git/log"]')],
    [
      "copilot",
      ".copilot/permissions-config.json",
      { locations: { "/a": { tool_approvals: [{ serverName: "git" }] } } },
    ],
    ["opencode", OPENCODE, { permission: { "*": "ask", bash: { "*.sh": "deny" }, "git_*": "deny" } }],
    ["opencode", OPENCODE, { agent: { plan: { tools: { "gi*": false } } } }],
    ["opencode", ".config/opencode/agents/a.md", agent("permission:\n  git_push: deny")],
    ["opencode", "app/opencode.json", { mcp: { git: { enabled: false } } }],
    ["cursor", ".cursor/cli-config.json", deny("Mcp(git:push)")],
    ["zed", ".config/zed/settings.json", { agent: { tool_permissions: { tools: { "mcp:git:push": {} } } } }],
  ])("if a rule names it: %s, %s, %j", (client, file, content) => {
    const output = userOf(client, file, content).init("--dry-run");
    expect(output).toMatch(new RegExp(`git +stays, because .*${file.split("/").at(-1)} (may )?governs? it by name`));
    expect(moved(output)).toEqual(["notes"]);
  });

  test.each([
    ["claude", CLAUDE, deny("mcp__*__delete_*")],
    ["claude", CLAUDE, allow("mcp__agent-guard")],
    ["claude", CLAUDE, { allowedMcpServers: [{ serverName: "notes" }, { serverName: "agent-guard" }] }],
    ["claude", CLAUDE, { deniedMcpServers: [{ serverCommand: ["${BIN}"] }] }],
    ["claude", CLAUDE, hook("PreToolUse", "")],
    ["claude", "other/.claude/settings.json", "{ not JSON"],
    ["gemini", GEMINI, { tools: { exclude: ["write_file"] } }],
    ["gemini", ".gemini/policies/a.toml", policy('mcpName = "*"\ntoolName = "push"')],
    ["opencode", ".config/opencode/plugins/a.ts", 'export default () => ({ "tool.execute.before": check });'],
    ["opencode", ".local/share/opencode/opencode.db", ""],
    ["cursor", `${APP_DATA}/Cursor/User/globalStorage/state.vscdb`, ""],
    ["vscode", `${APP_DATA}/Code/User/globalStorage/state.vscdb`, ""],
  ])("if a rule might: %s, %s, %j", (client, file, content) => {
    const output = userOf(client, file, content).init("--dry-run");
    expect(output).toMatch(/hooked +git +stays.*\n +hooked +notes +stays/);
  });

  test.each([
    ["claude", "ClaudeCode/managed-settings.d/a.json", deny("mcp__git__push"), ["notes"]],
    ["claude", "ClaudeCode/managed-mcp.json", { mcpServers: {} }, []],
    ["codex", "OpenAI/Codex/requirements.toml", 'mcp_servers.git.identity.command = "x"\n', []],
    ["gemini", "gemini-cli/policies/a.toml", policy('mcpName = "git"'), ["notes"]],
    ["copilot", "GitHubCopilot/managed-settings.json", { deniedMcpServers: [{ serverName: "git" }] }, ["notes"]],
  ])("if an administrator's rule names it: %s, %s", (client, file, content, others) => {
    const home = userOf(client, `system/${file}`, content);
    const { stdout } = home.run(["--dry-run"], { ProgramFiles: home.path("system"), ProgramData: home.path("system") });
    expect(stdout).toMatch(new RegExp(`git +stays, because .*${file.split("/").at(-1)}`));
    expect(moved(stdout)).toEqual(others);
  });

  test("if a policy file that the settings point to names it", () => {
    const home = userOf("gemini", GEMINI, { policyPaths: ["~/rules"] });
    home.write("rules/a.toml", policy('mcpName = "git"'));
    expect(moved(home.init())).toEqual(["notes"]);
  });
});

test.each([
  ["claude", CLAUDE, { ...deny("mcp__*", "Bash(ls $(pwd) *.ts)", "mcp__github", "mcp__agent-guard__git__push") }],
  ["claude", CLAUDE, hook("PreToolUse", "Bash|Notebook.*", "git status")],
  ["claude", CLAUDE, hook("PostToolUse", "mcp__.*")],
  ["claude", CLAUDE, { hooks: { PreToolUse: [{ hooks: [{ command: "log", async: true }] }] } }],
  ["claude", CLAUDE, { deniedMcpServers: [{ serverUrl: "https://*.example.com/*" }] }],
  ["claude", ".claude/agents/a.md", agent("tools: Read, Bash(git log:*)")],
  ["gemini", ".gemini/policies/a.toml", policy('mcpName = "*"') + policy('toolName = "write_file"')],
  ["opencode", OPENCODE, { permission: "ask" }],
])("a rule that a move leaves as it is holds no server back: %s, %s, %j", (client, file, content) => {
  expect(moved(userOf(client, file, content).init("--dry-run"))).toEqual(["git", "notes"]);
});

test("naming a file moves its servers although the client has rules that cannot be read", () => {
  const home = userOf("cursor", `${APP_DATA}/Cursor/User/globalStorage/state.vscdb`, "");
  const output = home.init("--from", home.path(".cursor/mcp.json"));
  expect(moved(output)).toEqual(["git", "notes"]);
  expect(output).toContain("Check any that you had switched off");
});

describe("allow rules", () => {
  test("follow the tools in every project, and go again with --undo", () => {
    const home = userOf("claude", CLAUDE, allow("Bash(ls)", "mcp__git__log"));
    home.write("other/.claude/settings.local.json", allow("mcp__notes", "mcp__git__diff_*"));
    const before = home.snapshot();
    expect(moved(home.init())).toEqual(["git", "notes"]);
    expect(home.parse(CLAUDE)).toMatchObject({
      ...allow("Bash(ls)", "mcp__git__log", "mcp__agent-guard__git__log"),
      hooks: { PreToolUse: [{}] },
    });
    expect(home.parse("other/.claude/settings.local.json").permissions.allow.slice(2)).toEqual([
      "mcp__agent-guard__git__diff_*",
      "mcp__agent-guard__notes__*",
    ]);
    expect(home.init()).toContain("Nothing to change.");
    home.init("--undo");
    expect(home.snapshot()).toEqual(before);
  });

  test("in the file of the servers too, and --undo keeps those given since", () => {
    const home = userOf("qwen", ".qwen/settings.json", allow("mcp__git"));
    home.init();
    home.change(".qwen/settings.json", ({ permissions }) => permissions.allow.push("Read"));
    expect(home.parse(".qwen/settings.json")).toMatchObject(allow("mcp__git", "mcp__agent-guard__git__*", "Read"));
    home.init("--undo");
    expect(home.parse(".qwen/settings.json")).toEqual({ mcpServers, ...allow("mcp__git", "Read") });
  });

  test("follow a tool whose name the guard shortens", async () => {
    const tool = "add_pull_request_review_comment_to_pending_review";
    const box = new Sandbox();
    const [exposed] = await (await box.start({ servers: [box.mock("git", { tools: { [tool]: {} } })] })).toolNames();
    const home = userOf("claude", CLAUDE, allow(`mcp__git__${tool}`));
    expect(moved(home.init())).toEqual(["git", "notes"]);
    expect(home.parse(CLAUDE)).toMatchObject(allow(`mcp__git__${tool}`, `mcp__agent-guard__${exposed}`));

    const cline = moveServers(".cline/mcp.json", { git: { ...plain, autoApprove: [tool] } });
    expect(cline.entry.autoApprove).toEqual([exposed]);
  });

  test("hold a server back where they cannot follow it", () => {
    const servers = { tracked: plain, long: plain, postgres: plain, "postgres-prod": plain };
    const home = makeHome({
      ".claude.json": { mcpServers: servers },
      "app/.claude/settings.json": allow("mcp__tracked"),
    });
    home.track();
    home.write(LOCAL, allow(`mcp__long__${"a".repeat(45)}*`, "mcp__postgres"));
    expect(moved(home.init())).toEqual(["postgres-prod"]);
  });

  test("an approved server of a project stays approved, and takes no other along", () => {
    const home = makeHome({ "app/.mcp.json": { mcpServers }, [LOCAL]: { enabledMcpjsonServers: ["notes"] } });
    const before = home.snapshot();
    expect(moved(home.init())).toEqual(["notes"]);
    expect(home.parse(LOCAL).enabledMcpjsonServers).toEqual(["notes", "agent-guard"]);
    expect(moved(home.init())).toEqual([]);
    home.init("--undo", "--from", ".mcp.json");
    expect(home.snapshot()).toEqual(before);
  });
});

test("init and doctor notice a rule for a server that has moved, and their advice mends it", () => {
  const home = userOf("claude", CLAUDE, {});
  home.init();
  home.write(LOCAL, deny("mcp__git__push", "mcp__agent-guard__notes__wipe"));
  const lapse = /hides git from permissions\.deny in .*settings\.local\.json/;
  expect(home.init()).toMatch(lapse);
  const { status, stdout } = home.cli(["doctor"]);
  expect([status, lapse.test(stdout), stdout.includes("hides notes")]).toEqual([1, true, false]);
  home.init("--undo");
  expect(home.init()).toMatch(/git +stays.*\n.*notes +stays/);
});

describe("--undo, and a restriction that names the guard's entry", () => {
  test("it is repeated under the servers' own names", () => {
    const home = makeHome({ ".claude.json": { mcpServers: { git: plain, "My Notes": plain } }, [CLAUDE]: {} });
    home.init();
    const rules = ["mcp__agent-guard__My-Notes__wipe", "mcp__agent-guard__git__push_*"];
    home.change(CLAUDE, (settings) => Object.assign(settings, deny(...rules)));
    home.write(LOCAL, { permissions: { ask: ["mcp__agent-guard"] } });
    expect(home.init("--undo")).not.toContain("stops applying");
    expect(home.parse(CLAUDE)).toEqual(deny(...rules, "mcp__My_Notes__wipe", "mcp__git__push_*"));
    expect(home.parse(LOCAL).permissions.ask).toEqual(["mcp__agent-guard", "mcp__git__*", "mcp__My_Notes__*"]);
  });

  test.each([
    [LOCAL, deny("mcp__agent-guard__git__add_pull_request_review_comment_to_3fa2b1")],
    [LOCAL, deny("mcp__agent-guard__g*")],
    [".claude/agents/a.md", agent("disallowedTools: mcp__agent-guard__git__push")],
  ])("the last line names one for which that cannot be done: %s, %j", (file, content) => {
    const home = userOf("claude", CLAUDE, {});
    home.init();
    home.write(file, content);
    expect(home.init("--undo").trim().split("\n").at(-1)).toContain(
      `${file.split("/").at(-1)} names the guard's entry`,
    );
  });
});
