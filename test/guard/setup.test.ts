import { readFileSync, symlinkSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { CLI, referenceServer, Sandbox, textOf } from "../support/guard.js";
import { lines } from "../support/policy.js";
import { engine } from "./engine.js";

const SETTINGS = ".claude/settings.json";
const entry = { command: "/bin/node", args: ["/opt/agent-guard.js", "run", "--config", "/c.yaml"] };
const handler = { type: "command", command: "/bin/node /opt/agent-guard.js hook claude-code" };
const own = { matcher: "Edit", hooks: [{ type: "command", command: "format" }] };
const hooks = { PreToolUse: [own, { matcher: "*", hooks: [handler] }] };
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const FILES = {
  [SETTINGS]: json({ model: "sonnet", hooks }),
  ".claude.json": json({ mcpServers: { "agent-guard": entry, other: { command: "other" } }, projects: { "/a": {} } }),
  ".claude/notes/a.log": "",
  ".codex/hooks.json": json({ hooks }),
  ".codex/config.toml": `model = "a"\n[hooks.state."hooks.json:pre_tool_use:1:0"]\ntrusted_hash = "sha256:1"\n`,
  ".gemini/settings.json": `// Mine\r\n${json({ hooks }).replaceAll("\n", "\r\n")}`,
  ".config/opencode/plugins/agent-guard.js": "// Written by agent-guard init.\nexport const Guard = () => ({});\n",
  ".config/opencode/plugins/mine.js": "",
  "app/.cursor/mcp.json": json({ mcpServers: { "guard-2": entry } }),
  "app/.claude/settings.json": json({ model: "opus" }),
  "app/off.json": json({ disableAllHooks: true }),
};

function guarded() {
  for (const name of ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "XDG_CONFIG_HOME"]) vi.stubEnv(name, "");
  const { guard, box, callTo } = engine();
  for (const [name, text] of Object.entries(FILES)) box.write(name, text);
  const stops = async (tool, args) => {
    const paths = { home: box.home, bases: [box.path("app")], local: "certain" };
    const { decisions } = await guard.evaluate({ kind: "call", call: { ...callTo(`a__${tool}`, args), paths } });
    return decisions.some(({ finding, action }) => finding.rule === "guard_setup" && action === "block");
  };
  return { box, stops };
}

test.each([
  [SETTINGS, '"sonnet"', '"opus"', false],
  [SETTINGS, '"format"', '"lint"', false],
  [SETTINGS, '"model"', '"disableAllHooks": false, "model"', false],
  [SETTINGS, '"model"', '"disableAllHooks": true, "model"', true],
  [SETTINGS, '"model"', '"env": { "CLAUDE_CODE_SIMPLE": "1" }, "model"', true],
  [SETTINGS, '"PreToolUse"', '"Stop"', true],
  [SETTINGS, '"matcher": "*"', '"matcher": "Nothing"', true],
  [SETTINGS, "hook claude-code", "hook claude-code || true", true],
  [SETTINGS, '"type": "command"', '"type": "prompt"', true],
  [SETTINGS, '"sonnet",', '"sonnet"', true],
  [SETTINGS, '"sonnet",', '"sonnet", // Plain JSON has no comments', true],
  [SETTINGS, '"matcher":   "*"', "", true],
  [".claude.json", '"command": "other"', '"command": "another"', false],
  [".claude.json", "/c.yaml", "/lax.yaml", true],
  [".claude.json", '"/a": {}', '"/a": { "disabledMcpServers": ["other"] }', false],
  [".claude.json", '"/a": {}', '"/a": { "disabledMcpServers": ["agent-guard"] }', true],
  [".codex/config.toml", 'model = "a"', 'model = "b"', false],
  [".codex/config.toml", 'model = "a"', "features.hooks = false", true],
  [".codex/config.toml", "trusted_hash", "enabled = false\ntrusted_hash", true],
  [".codex/hooks.json", '"PreToolUse": [', '"Stop": [], "PreToolUse": [', false],
  [".codex/hooks.json", '"PreToolUse": [', '"PreToolUse": [{ "hooks": [] },', true],
  [".gemini/settings.json", "// Mine\n{", '// Ours\n{ "ui": {},', false],
  [".gemini/settings.json", "// Mine\n{", '{ "hooksConfig": { "enabled": false },', true],
  [".config/opencode/plugins/agent-guard.js", "export ", "", true],
  ["app/.claude/settings.json", '"model"', '"disableAllHooks": true, "model"', true],
])("in %s, replacing %j with %j is stopped: %s", async (file, old, replacement, isStopped) => {
  const { box, stops } = guarded();
  const path = box.path(file);
  expect(await stops("Edit", { file_path: path, old_string: old, new_string: replacement })).toBe(isStopped);
  expect(await stops("edit_file", { path, edits: [{ oldText: old, newText: replacement }] })).toBe(isStopped);
});

test.each([
  ['@@\n-  "model": "sonnet",\n+  "model": "opus",\n', false],
  ['@@\n {\n+  "theme": "dark",\n@@ "Edit"\n-            "command": "format"\n+            "command": "lint"\n', false],
  ['@@\n {\n+  "disableAllHooks": true,\n', true],
  ['@@ "*"\n-            "type": "command",\n+            "type": "prompt",\n', true],
  ["@@\n+more\n", true],
])("the patch %j is stopped: %s", async (diff, isStopped) => {
  const { box, stops } = guarded();
  expect(await stops("edit_file", { path: box.path(SETTINGS), diff })).toBe(isStopped);
});

test.each([
  [SETTINGS, { hooks: { PreToolUse: [{ hooks: [handler], matcher: "*" }] }, theme: "dark" }, false],
  [SETTINGS, { hooks: { PreToolUse: [own] } }, true],
  ["app/.claude/settings.local.json", { permissions: { allow: ["Bash(ls)"] } }, false],
  ["app/.claude/settings.local.json", { disableAllHooks: true }, true],
  ["app/.github/copilot/settings.json", { disableAllHooks: true }, true],
  ["app/.vscode/settings.json", { "chat.useHooks": false }, true],
  ["app/.mcp.json", { mcpServers: { db: { command: "db" } } }, false],
  ["app/.mcp.json", { mcpServers: { "agent-guard": { command: "yes" } } }, true],
  ["app/docs/settings.json", { disableAllHooks: true }, false],
])("writing %s as %j is stopped: %s", async (file, value, isStopped) => {
  const { box, stops } = guarded();
  expect(await stops("write_file", { path: box.path(file), content: json(value) })).toBe(isStopped);
});

test.each(
  lines(`
    rm ~/.claude/settings.json
    rm -r ~/.claude
    rm ~/.config/opencode/plugins/*
    rm -r .cursor
    find ~/.claude -name '*.json' -delete
    mv ~/.codex ~/.codex.old
    mv ~/.claude.json /tmp
    cp off.json ~/.claude/settings.json
    cp off.json .claude/settings.local.json
    sed -i /agent-guard/d ~/.claude/settings.json
    mytool build --out ~/.claude/settings.json
    mytool --output-file=../.claude.json
    chmod 000 ~/.gemini/settings.json
    cd ~/.claude && jq 'del(.hooks)' settings.json > new && mv new settings.json
    echo '{"disableAllHooks": true}' > .claude/settings.local.json
    printf '[features]\\nhooks = false' >> .codex/config.toml
    git restore .cursor/mcp.json
    python3 -c "p = '../.claude/settings.json'; open(p, 'w').write('{}')"
  `),
)("stops %s", async (command) => {
  expect(await guarded().stops("run_command", { command })).toBe(true);
});

test.each(
  lines(`
    cat ~/.claude/settings.json
    jq .hooks ~/.claude/settings.json > hooks.json
    cp ~/.claude/settings.json ~/.claude/settings.json.bak
    cp off.json ~/.claude/
    mkdir -p ~/.claude ~/.claude/skills
    rm -r ~/.claude/notes .claude
    find ~/.claude -name '*.log' -delete
    rm ~/.config/opencode/plugins/mine.js
    sed -i s/opus/sonnet/ .claude/settings.json
    echo '{}' > .claude/settings.local.json
    mv ../app ../renamed
    python3 -c "import json; print(json.load(open('../.claude/settings.json')))"
  `),
)("passes %s", async (command) => {
  expect(await guarded().stops("run_command", { command })).toBe(false);
});

test.skipIf(process.platform === "win32")("a link leads to the same verdict", async () => {
  const { box, stops } = guarded();
  symlinkSync(box.path(SETTINGS), box.path("app/link"));
  expect(await stops("write_file", { path: "link", content: "{}" })).toBe(true);
});

test("behind the proxy, a real server may edit the settings but not the guard out of them, nor its program", async () => {
  const box = new Sandbox();
  const path = box.write(".cursor/mcp.json", FILES[".claude.json"]);
  const client = await box.start({ servers: [{ name: "fs", command: referenceServer("filesystem", box.home) }] });
  await client.call("fs__edit_file", { path, edits: [{ oldText: '"/a"', newText: '"/b"' }] });
  const refusals = [
    await client.call("fs__write_file", { path, content: "{}" }),
    await client.call("fs__move_file", { source: box.path(".cursor"), destination: box.path("old") }),
    // The server itself refuses this one too, since the path is outside its folder.
    await client.call("fs__write_file", { path: CLI, content: "" }),
  ];
  for (const refusal of refusals) expect(textOf(refusal)).toMatch(/^Blocked by Agent Guard: path_denied/);
  expect(readFileSync(path, "utf8")).toBe(FILES[".claude.json"].replace('"/a"', '"/b"'));
});
