import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

const SESSION = [
  { method: "initialize", params: { protocolVersion: "2025-11-25", capabilities: {} } },
  { method: "tools/list" },
  { method: "tools/call", params: { name: "s__run", arguments: { command: "cat notes.md | wc -l" } } },
  { method: "tools/call", params: { name: "s__write_file", arguments: { path: "notes.md", content: "Hello" } } },
];

/** V8 compiles a function when it first runs, so the bytecode is saved at the end of a short, ordinary session. */
export function saveBytecode(launcher: string): void {
  const home = mkdtempSync(join(tmpdir(), "agent-guard-build-"));
  const [driver, config] = [join(home, "driver.mjs"), join(home, "agent-guard.yaml")];
  const command = [process.execPath, resolve("bench/support/server.mjs")];
  writeFileSync(config, `servers:\n  - name: s\n    command: ${JSON.stringify(command)}\n`);
  writeFileSync(
    driver,
    `import { setFlagsFromString } from "node:v8";
     import { writeBytecode } from ${JSON.stringify(pathToFileURL(launcher))};
     process.on("exit", () => {
       // Bytecode is valid only under the flags that it was saved with, so the one that "agent-guard run" changes is put back.
       setFlagsFromString("--semi-space-growth-factor=2");
       writeBytecode();
     });`,
  );
  spawnSync(process.execPath, [driver, "run", "--config", config], {
    input: SESSION.map((request, id) => `${JSON.stringify({ jsonrpc: "2.0", id, ...request })}\n`).join(""),
    env: { ...process.env, HOME: home, USERPROFILE: home },
    stdio: ["pipe", "ignore", "inherit"],
  });
  rmSync(home, { recursive: true, force: true });
}
