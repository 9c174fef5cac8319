import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { stopTree } from "../../src/servers/process-tree.js";
import { Sandbox } from "../support/guard.js";

const { platform } = process;

function start(script) {
  const child = spawn(process.execPath, ["-e", script]);
  onTestFinished(() => void child.kill());
  return child;
}

/** Stops `wrapper` as on Windows, where PowerShell lists `rows` and taskkill only notes its arguments. Gives those. */
async function stopAsOnWindows(wrapper, rows) {
  const box = new Sandbox();
  const standIn = (name, script) => chmodSync(box.write(`System32/${name}`, `#!/bin/sh\n${script}\n`), 0o755);
  standIn("WindowsPowerShell/v1.0/powershell.exe", `printf '${rows.map((row) => `${row.join(" ")}\\r\\n`).join("")}'`);
  standIn("taskkill.exe", `echo "$@" > '${box.path("killed")}'`);
  vi.stubEnv("SystemRoot", box.home);
  Object.defineProperty(process, "platform", { value: "win32" });
  try {
    await stopTree(wrapper);
  } finally {
    Object.defineProperty(process, "platform", { value: platform });
    vi.unstubAllEnvs();
  }
  return existsSync(box.path("killed")) ? readFileSync(box.path("killed"), "utf8").trim() : undefined;
}

// Wine has no PowerShell, and its taskkill has no /T.
describe.skipIf(platform === "win32")("on Windows, taskkill", () => {
  const STUBBORN = "setInterval(() => {}, 1000)";
  const startWrapper = async () => {
    const wrapper = start("process.stdin.resume(); console.log()");
    await once(wrapper.stdout, "data");
    return wrapper;
  };

  test("ends what a wrapper that exits first has left, and no older process that names its id", async () => {
    const wrapper = await startWrapper();
    const [shell, server, stranger] = [1, 2, 3].map(() => start(STUBBORN).pid);
    const rows = [
      [server, shell, 30],
      [stranger, wrapper.pid, 9],
      [wrapper.pid, process.pid, 10],
      [shell, wrapper.pid, 20],
    ];
    expect(await stopAsOnWindows(wrapper, rows)).toBe(`/pid ${shell} /pid ${server} /T /F`);
  });

  test("is not run once all have ended", async () => {
    const [wrapper, server] = [await startWrapper(), start("")];
    await once(server, "exit");
    const rows = [
      [wrapper.pid, process.pid, 10],
      [server.pid, wrapper.pid, 20],
    ];
    expect(await stopAsOnWindows(wrapper, rows)).toBeUndefined();
  });

  test("ends a stubborn child's tree where PowerShell gives no list", async () => {
    const child = start(STUBBORN);
    expect(await stopAsOnWindows(child, [])).toBe(`/pid ${child.pid} /T /F`);
  });
});
