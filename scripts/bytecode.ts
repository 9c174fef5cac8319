import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const SESSION = [
  { method: "initialize", params: { protocolVersion: "2025-11-25", capabilities: {} } },
  { method: "tools/list" },
  { method: "tools/call", params: { name: "s__run", arguments: { command: "cat notes.md | wc -l" } } },
  { method: "tools/call", params: { name: "s__write_file", arguments: { path: "notes.md", content: "Hello" } } },
];

/** Each is a tool, its input and its output. */
const HOOKED_CALLS = [
  ["Bash", { command: "cat .env" }, { stdout: "DB_PASSWORD=Maple-Harbour-2041\n" }],
  [
    "Bash",
    { command: `cd src && grep -rn 'a b' . | head -5; git status 2>&1 && npm test > "$HOME/out"` },
    { stdout: "ok" },
  ],
  [
    "Read",
    { file_path: "agent-guard.yaml" },
    { file: { content: "const key = token(name); // see https://example.com" } },
  ],
  [
    "Bash",
    { command: "python3 -m pytest tests/" },
    { stdout: " PASS  a.test.ts (2 tests) 3ms\nkey: value\nToken count 4" },
  ],
  ["Edit", { file_path: "driver.cjs", old_string: "a", new_string: "b" }, { filePath: "driver.cjs" }],
] as const;

/** V8 compiles a function when it first runs, so each bundle's bytecode is saved at the end of some ordinary work. */
export function saveBytecode(launcher: string): void {
  const home = mkdtempSync(join(tmpdir(), "agent-guard-build-"));
  const [driver, config] = [join(home, "driver.cjs"), join(home, "agent-guard.yaml")];
  const command = [process.execPath, resolve("bench/support/server.mjs")];
  writeFileSync(config, `# Servers\nservers:\n  - name: s\n    command: ${JSON.stringify(command)}\n`);
  writeFileSync(
    driver,
    `const { shipBytecode } = require(${JSON.stringify(resolve(launcher))});
     process.on("exit", () => {
       // Bytecode is valid only under the flags that it was saved with, so the one that "agent-guard run" changes is put back.
       if (process.argv[2] === "run") require("node:v8").setFlagsFromString("--semi-space-growth-factor=2");
       shipBytecode();
     });`,
  );
  const run = (script: string, args: readonly string[], messages: readonly object[]): void => {
    spawnSync(process.execPath, [script, ...args, "--config", config], {
      input: messages.map((message) => `${JSON.stringify(message)}\n`).join(""),
      cwd: home,
      env: { ...process.env, HOME: home, USERPROFILE: home },
      stdio: ["pipe", "ignore", "inherit"],
    });
  };
  run(
    driver,
    ["run"],
    SESSION.map((request, id) => ({ jsonrpc: "2.0", id, ...request })),
  );
  // The config is parsed once and then kept, so the parser has no place in the bytecode.
  run(resolve(launcher), ["hook", "claude-code"], [{ hook_event_name: "SessionStart" }]);
  // Each run starts from the bytecode of the one before, and adds to it.
  for (const [tool_name, tool_input, tool_response] of HOOKED_CALLS) {
    for (const hook_event_name of ["PreToolUse", "PostToolUse"]) {
      run(
        driver,
        ["hook", "claude-code"],
        [{ hook_event_name, session_id: "s", cwd: home, tool_name, tool_input, tool_response }],
      );
    }
  }
  rmSync(home, { recursive: true, force: true });
}
