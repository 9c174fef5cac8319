import { type ChildProcess, execFile } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

// Hosts built on the SDK kill the guard a few seconds after closing its input, so both steps are short.
const GRACE_MS = 700;
const POLL_MS = 10;

/**
 * Closes the child's input, then ends it and all that it started. Killing only a wrapper such as npx leaves the server.
 */
export async function stopTree(child: ChildProcess): Promise<void> {
  if (child.pid === undefined) return;
  if (process.platform === "win32") return stopWindowsTree(child, child.pid);

  // Read first: once a parent is gone, nothing links its children to us.
  const groups = await processGroups(child.pid);
  child.stdin?.end();
  for (const signal of ["SIGTERM", "SIGKILL"] as const) {
    if (await waitUntil(() => !groups.some((group) => signalGroup(group, 0)))) return;
    for (const group of groups) signalGroup(group, signal);
  }
}

async function stopWindowsTree(child: ChildProcess, pid: number): Promise<void> {
  child.stdin?.end();
  if (await waitUntil(() => child.exitCode !== null || child.signalCode !== null)) return;
  await output(join(process.env.SystemRoot ?? "C:\\Windows", "System32", "taskkill.exe"), [
    "/pid",
    String(pid),
    "/T",
    "/F",
  ]);
}

/** The child's own group, and those that its descendants have made. */
async function processGroups(leader: number): Promise<number[]> {
  const table = await output("/bin/ps", ["-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid="]);
  const rows = table.split("\n").map((row) => row.trim().split(/\s+/).map(Number) as [number, number, number]);
  const groups = new Set([leader]);
  const family = new Set(rows.filter(([, , group]) => group === leader).map(([pid]) => pid));
  for (const member of family) {
    for (const [pid, parent, group] of rows) {
      if (parent !== member) continue;
      family.add(pid);
      groups.add(group);
    }
  }
  return [...groups];
}

function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-group, signal);
  } catch {
    return false;
  }
}

async function waitUntil(condition: () => boolean): Promise<boolean> {
  const deadline = performance.now() + GRACE_MS;
  while (!condition() && performance.now() < deadline) await sleep(POLL_MS);
  return condition();
}

/** Empty if the program is missing, as `ps` is in some containers. */
function output(program: string, args: readonly string[]): Promise<string> {
  return new Promise((resolve) => {
    execFile(program, args, { timeout: 1000, windowsHide: true }, (_error, stdout) => resolve(stdout));
  });
}
