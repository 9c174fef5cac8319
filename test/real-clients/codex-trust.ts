import { spawn } from "node:child_process";
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { programOf } from "./packages.js";

/** Does what the user does under `/hooks`: has Codex list its hooks, and saves the hash that it gives for each. */
export async function trustCodexHooks(user) {
  const codex = spawn(programOf("codex"), ["app-server"], { env: user.env, stdio: ["pipe", "pipe", "ignore"] });
  const requests = [
    { id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "1" } } },
    { method: "initialized" },
    { id: 2, method: "hooks/list", params: { cwds: [user.project] } },
  ];
  for (const request of requests) codex.stdin.write(`${JSON.stringify(request)}\n`);
  for await (const line of createInterface({ input: codex.stdout })) {
    const { id, result } = JSON.parse(line);
    if (id !== 2) continue;
    for (const { key, currentHash } of result.data[0].hooks) {
      appendFileSync(user.path(".codex/config.toml"), `\n[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`);
    }
    break;
  }
  codex.kill();
}
