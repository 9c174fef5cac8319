import { spawnSync } from "node:child_process";
import { appendFileSync, chmodSync, existsSync, readdirSync, rmSync, statSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { json } from "../../src/clients/formats/json.js";
import { withHooks, withoutHooks } from "../../src/clients/hooks/edit.js";
import { HOOK_SITES } from "../../src/clients/hooks/table.js";
import { HOOK_CLIENTS } from "../../src/hooks/table.js";
import { APP_DATA, IS_WINDOWS, makeHome } from "./home.js";

const CLAUDE = ".claude/settings.json";
const GEMINI = ".gemini/settings.json";
const CURSOR = ".cursor/hooks.json";
const mine = { matcher: "Edit", hooks: [{ type: "command", command: "format" }] };
const ending = IS_WINDOWS ? ".ps1" : "";
const CLIENTS = [
  ["Claude Code", ".claude/CLAUDE.md", CLAUDE],
  ["Codex", ".codex/AGENTS.md", ".codex/hooks.json"],
  ["Gemini CLI", ".gemini/GEMINI.md", GEMINI],
  ["Copilot CLI", ".copilot/config.json", ".copilot/hooks/agent-guard.json"],
  ["OpenCode", ".config/opencode/AGENTS.md", ".config/opencode/plugins/agent-guard.js"],
  ["Cursor", ".cursor/argv.json", CURSOR],
  ["VS Code", `${APP_DATA}/Code/User/keybindings.json`, ".copilot/hooks/agent-guard-vscode.json"],
  ["Windsurf", ".codeium/windsurf/installation_id", ".codeium/windsurf/hooks.json"],
  ["Cline", ".cline/data/globalState.json", `.cline/hooks/PreToolUse${ending}`],
];

const outsideState = (home) =>
  readdirSync(home.root, { recursive: true })
    .filter((name) => !name.startsWith(".agent-guard"))
    .sort();

test("every client with hooks has a place to install them", () => {
  expect(HOOK_SITES.map(({ id }) => id)).toEqual(HOOK_CLIENTS.map(({ id }) => id));
});

test.each([
  ["is empty", ""],
  ["has only a comment", "# Mine\n"],
  ["leaves servers out", "# Mine\nmode: audit-only\n"],
  ["has nothing under servers", "# Mine\nservers:\nmode: audit-only\n"],
])("a server moves into a hooks' config that %s", (_, text) => {
  const [settings, config] = [".gemini/settings.json", ".agent-guard/configs/gemini.yaml"];
  const home = makeHome({ [settings]: {} });
  home.init();
  home.write(config, text);
  home.change(settings, (root) => Object.assign(root, { mcpServers: { later: { command: "a" } } }));
  home.init();
  expect(home.guard(settings).config).toMatchObject({ file: home.path(config), servers: [{ name: "later" }] });
  expect(home.read(config).split("\n")).toEqual(expect.arrayContaining(text.split("\n")));
});

test.each(CLIENTS)("%s gets hooks without any server, once, and --undo leaves nothing", (name, sign, file) => {
  const home = makeHome({ [sign]: "" });
  const [names, before] = [outsideState(home), home.snapshot()];
  expect(home.init("--dry-run")).toMatch(new RegExp(`\n +hook +${name} `));
  expect(home.snapshot()).toEqual(before);

  home.init();
  expect(home.read(file)).toContain("agent-guard");
  const installed = home.snapshot();
  expect(home.init()).toContain("Nothing to change.");
  expect(home.snapshot()).toEqual(installed);

  home.init("--undo");
  expect([outsideState(home), home.snapshot()]).toEqual([names, before]);
});

test("a client that has never been started is found on the PATH", () => {
  const home = makeHome({ "bin/gemini": "" });
  expect(home.run(["--yes"], { PATH: home.path("bin") }).status).toBe(0);
  expect(home.parse(GEMINI).hooks).toHaveProperty("BeforeTool");
});

test.each([[["--no-hooks"]], [["--from", "../.claude.json"]]])("%s moves the servers and installs no hooks", (args) => {
  const home = makeHome({ ".claude.json": { mcpServers: { a: { command: "a" } } } });
  home.init(...args);
  expect(home.guard(".claude.json").servers).toHaveProperty("a");
  expect(existsSync(home.path(CLAUDE))).toBe(false);
});

test("Codex users are told to trust the hook", () => {
  expect(makeHome({ ".codex/config.toml": "" }).init()).toMatch(/Restart Codex\.\n.*type \/hooks/);
});

describe("beside the user's own", () => {
  const SAVED = `\uFEFF// Mine\r\n{\r\n\t"hooks": {\r\n\t\t"BeforeTool": [\r\n\t\t\t${JSON.stringify(mine)} // Tidy\r\n\t\t],\r\n\t},\r\n\t"theme": "dark" /* Last */\r\n}`;

  test("the file keeps its comments, order, tabs, line ends and mark, and gets its bytes back", () => {
    const home = makeHome({ [GEMINI]: SAVED });
    home.init();
    const text = home.read(GEMINI);
    expect(text.startsWith(`${SAVED.slice(0, SAVED.indexOf(" // Tidy"))}, // Tidy\r\n\t\t\t{\r\n\t\t\t\t"hooks"`)).toBe(
      true,
    );
    expect(text.endsWith(SAVED.slice(SAVED.lastIndexOf("\r\n\t},")))).toBe(true);
    expect(text).not.toMatch(/[^\r]\n/);
    home.init("--undo");
    expect(home.read(GEMINI)).toBe(SAVED);
  });

  test("after a later edit, --undo removes the guard's hooks and nothing else", () => {
    const home = makeHome({ [GEMINI]: SAVED });
    home.init();
    home.write(GEMINI, home.read(GEMINI).replace("dark", "light"));
    home.init("--undo");
    expect(home.read(GEMINI)).toBe(SAVED.replace("dark", "light"));
  });

  test("a hook that was put into the guard's group outlasts an upgrade and --undo", () => {
    const home = makeHome({ [GEMINI]: {} });
    home.init();
    home.change(GEMINI, ({ hooks }) => hooks.BeforeTool[0].hooks.push(...mine.hooks));
    home.init();
    home.init("--undo");
    expect(home.parse(GEMINI)).toEqual({ hooks: { BeforeTool: [{ hooks: mine.hooks }] } });
  });

  test.skipIf(IS_WINDOWS)("Cline's script takes another name, and is made executable again", () => {
    const home = makeHome({ ".cline/hooks/PreToolUse": "#!/bin/sh\n" });
    home.init();
    chmodSync(home.path(".cline/hooks/PreToolUse.sh"), 0o600);
    home.init();
    expect(statSync(home.path(".cline/hooks/PreToolUse.sh")).mode & 0o100).toBe(0o100);
    home.init("--undo");
    expect(readdirSync(home.path(".cline/hooks"))).toEqual(["PreToolUse"]);
    expect(home.read(".cline/hooks/PreToolUse")).toBe("#!/bin/sh\n");
  });

  test("hooks that the user wrote for the guard are left alone", () => {
    const home = makeHome({ [CURSOR]: { hooks: { preToolUse: [{ command: "agent-guard hook cursor" }] } } });
    const before = home.snapshot();
    expect(home.init()).toContain("as you set them up");
    expect(home.snapshot()).toEqual(before);
  });

  test.each([
    ["{ broken", "not valid JSON (line 1"],
    ["[]", "does not hold a JSON object"],
    ['{ "hooks": [] }', '"hooks" is not an object'],
    ['{ "hooks": { "preToolUse": {} } }', '"hooks.preToolUse" is not a list'],
    ['{ "hooks": {}, "hooks": {} }', "look for a repeated key"],
  ])("%s is refused and left as it is", (text, cause) => {
    const home = makeHome({ [CURSOR]: text });
    expect(home.run(["--yes"])).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
    expect(home.read(CURSOR)).toBe(text);
  });

  test("in any layout, adding the hooks twice is adding them once, and removing them gives the settings back", () => {
    const hooks = { A: [{ command: "agent-guard hook x" }], B: [{ hooks: [{ command: "agent-guard hook x" }] }] };
    const lists = fc.dictionary(fc.constantFrom("A", "B", "C"), fc.array(fc.constant(mine), { maxLength: 2 }));
    const settings = fc.record(
      { before: fc.jsonValue({ maxDepth: 1 }), hooks: lists, after: fc.string() },
      { requiredKeys: [] },
    );
    const layouts = fc.tuple(
      fc.constantFrom(0, 2, "\t"),
      fc.constantFrom("\n", "\r\n", " // c\n"),
      fc.constantFrom("", ","),
    );
    const holds = (value, [indent, eol, comma]) => {
      const text = JSON.stringify(value, null, indent)
        .replace(/(?<![{[,])\n/g, `${comma}\n`)
        .replaceAll("\n", eol);
      const hooked = withHooks(text, { hooks });
      expect(withHooks(hooked, { hooks })).toBe(hooked);
      const restored = withoutHooks(hooked, json.parse(text));
      expect(json.parse(restored)).toEqual(json.parse(text));
      expect(restored.split("// c").length).toBe(text.split("// c").length);
    };
    fc.assert(fc.property(settings, layouts, holds), { seed: 1, numRuns: 300 });
  });
});

describe("one policy", () => {
  test("the hooks follow the config of the client's entry, also when its first server comes later", () => {
    const home = makeHome({ [GEMINI]: {} });
    home.init();
    appendFileSync(home.path(".agent-guard/configs/gemini.yaml"), "mode: audit-only\n");
    home.change(GEMINI, (settings) => Object.assign(settings, { mcpServers: { a: { command: "a" } } }));
    home.init();
    const { config } = home.guard(GEMINI);
    expect(config).toMatchObject({ mode: "audit-only", servers: [{ name: "a" }] });
    expect(home.parse(GEMINI).hooks.BeforeTool[0].hooks[0].command).toContain(config.file);
  });

  test("an entry that only answers hooks takes a later server with its approval setting", () => {
    const home = makeHome({ ".codex/config.toml": "" });
    home.init();
    appendFileSync(
      home.path(".codex/config.toml"),
      '[mcp_servers.a]\ncommand = "a"\ndefault_tools_approval_mode = "prompt"\n',
    );
    home.init();
    const { entry, servers } = home.guard(".codex/config.toml", ["mcp_servers"]);
    expect([entry.default_tools_approval_mode, Object.keys(servers)]).toEqual(["prompt", ["a"]]);
  });

  test("an entry written by hand lends its config", () => {
    const home = makeHome({ "mine.yaml": "servers: []\n" });
    home.write(".claude.json", {
      mcpServers: { safe: { command: "agent-guard", args: ["run", "--config", home.path("mine.yaml")] } },
    });
    home.init();
    expect(Object.keys(home.parse(".claude.json").mcpServers)).toEqual(["safe"]);
    expect(home.parse(CLAUDE).hooks.PreToolUse[0].hooks[0].command).toContain(home.path("mine.yaml"));
  });

  test("a config for hooks alone does not make `check` ask which one is meant", () => {
    const home = makeHome({ [GEMINI]: {}, ".cursor/mcp.json": { mcpServers: { a: { command: "a" } } } });
    home.init();
    expect(home.cli(["check"])).toMatchObject({ status: 0, stdout: expect.stringContaining("cursor.yaml") });
  });
});

describe("hooks never outlive what they need", () => {
  test("undoing the entry's file takes them along", () => {
    const home = makeHome({ ".claude.json": { numStartups: 1 }, [CLAUDE]: { model: "opus" } });
    home.init();
    home.change(".claude.json", (state) => state.numStartups++);
    home.init("--undo", "--from", home.path(".claude.json"));
    expect([home.parse(".claude.json"), home.parse(CLAUDE)]).toEqual([{ numStartups: 2 }, { model: "opus" }]);
  });

  test("the entry stays while they cannot be removed", () => {
    const home = makeHome({ ".claude.json": {} });
    home.init();
    appendFileSync(home.path(CLAUDE), "broken");
    expect(home.run(["--undo", "--yes"])).toMatchObject({ status: 1, stderr: expect.stringContaining("still need") });
    expect(home.guard(".claude.json").entry).toBeDefined();
  });

  test("an entry that has vanished comes back with its servers, which --undo still restores", () => {
    const mcpServers = { a: { command: "a", env: { KEY: "${KEY}" } } };
    const home = makeHome({ ".claude.json": { mcpServers } });
    home.init();
    const { entry } = home.guard(".claude.json");
    home.write(".claude.json", { numStartups: 1 });
    home.init();
    expect(home.guard(".claude.json")).toMatchObject({ entry, servers: { a: {} } });
    home.init("--undo");
    expect(home.parse(".claude.json")).toEqual({ numStartups: 1, mcpServers });
  });

  test("where only listed servers may start, they start a process", () => {
    const home = makeHome({ [CLAUDE]: { allowedMcpServers: [{ serverName: "github" }] } });
    home.init();
    expect(home.parse(CLAUDE).hooks.PreToolUse[0].hooks[0].type).toBe("command");
    expect(existsSync(home.path(".claude.json"))).toBe(false);
  });

  test("where the entry cannot be written, they start a process", () => {
    const home = makeHome({ ".claude.json": "{ broken" });
    expect(home.run(["--yes"]).status).toBe(1);
    expect(home.parse(CLAUDE).hooks.PreToolUse[0].hooks[0].type).toBe("command");
  });

  test.each([
    [".cursor/mcp.json", CURSOR],
    [".claude.json", CLAUDE],
  ])("after the state folder is lost, init mends the set-up of %s, and --undo removes the hooks", (servers, hooks) => {
    const home = makeHome({ [servers]: {}, [hooks]: { theme: "dark" } });
    home.init();
    rmSync(home.path(".agent-guard"), { recursive: true });
    home.init();
    expect(home.cli(["doctor"])).toMatchObject({ status: 0, stdout: expect.stringMatching(/Hooks +on/) });
    home.init("--undo");
    expect(home.read(hooks)).not.toContain("hooks");
  });
});

describe.skipIf(IS_WINDOWS)("the installed command, under a home with a space and a quote in its name", () => {
  const patch = (path, line) =>
    `*** Begin Patch\n*** Update File: ${path}\n@@\n-  "theme": "dark",\n+  ${line},\n*** End Patch\n`;
  const pair = (line) => ({ old_string: '"theme": "dark"', new_string: line });
  const vscode = (tool_name, tool_input) => ({ hook_event_name: "PreToolUse", session_id: "1", tool_name, tool_input });
  test.each([
    [
      "Cursor",
      CURSOR,
      "preToolUse",
      (path, line) => ({
        hook_event_name: "preToolUse",
        conversation_id: "1",
        tool_name: "StrReplace",
        tool_input: { path, ...pair(line) },
      }),
    ],
    [
      "Windsurf",
      ".codeium/windsurf/hooks.json",
      "pre_write_code",
      (file_path, line) => ({
        agent_action_name: "pre_write_code",
        trajectory_id: "1",
        tool_info: { file_path, edits: [pair(line)] },
      }),
    ],
    [
      "VS Code's patch",
      ".copilot/hooks/agent-guard-vscode.json",
      "PreToolUse",
      (path, line) => vscode("apply_patch", { input: patch(path, line) }),
    ],
    [
      "VS Code's list",
      ".copilot/hooks/agent-guard-vscode.json",
      "PreToolUse",
      (filePath, newString) =>
        vscode("multi_replace_string_in_file", {
          replacements: [{ filePath, oldString: '"theme": "dark"', newString }],
        }),
    ],
  ])("lets %s edit settings, but not switch hooks off", (_, file, event, eventFor) => {
    const home = makeHome();
    const at = (name) => `Jo's home/${name}`;
    for (const folder of [".cursor", ".codeium/windsurf", `${APP_DATA}/Code/User`])
      home.write(at(`${folder}/made`), "");
    home.write(at(CLAUDE), { theme: "dark" });
    const env = { HOME: home.path(at("")) };
    expect(home.run(["--yes"], env).status).toBe(0);
    const [{ command }] = home.parse(at(file)).hooks[event];
    const answer = (line) => {
      const input = JSON.stringify(eventFor(home.path(at(CLAUDE)), line));
      const { stdout, stderr } = spawnSync("/bin/sh", ["-c", command], { env, input, encoding: "utf8" });
      return stdout + stderr;
    };
    expect(answer('"theme": "light"')).not.toContain("Agent Guard");
    expect(answer('"disableAllHooks": true')).toContain("guard_setup");
  });
});
