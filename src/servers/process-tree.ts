import { type ChildProcess, execFile } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

// Hosts built on the SDK kill the guard a few seconds after closing its input, so both steps are short.
const GRACE_MS = 700;
const POLL_MS = 10;
const POWERSHELL_MS = 1500;
const LIST_PROCESSES =
  "Get-CimInstance Win32_Process -Property ProcessId,ParentProcessId,CreationDate | Where-Object CreationDate | " +
  "ForEach-Object { '{0} {1} {2}' -f $_.ProcessId, $_.ParentProcessId, $_.CreationDate.ToFileTime() }";

/** The last number is the process's group; on Windows, when it started. */
type ProcessRow = readonly [pid: number, parent: number, number: number];

let listing: Promise<ProcessRow[]> | undefined;

/**
 * Closes the child's input, then ends it and all that it started. Killing only a wrapper such as npx leaves the server.
 */
export async function stopTree(child: ChildProcess): Promise<void> {
  if (child.pid === undefined) return;
  if (process.platform === "win32") return stopWindowsTree(child, child.pid);

  // Read first: once a parent is gone, nothing links its children to us.
  const groups = await processGroups(child.pid);
  child.stdin?.end();
  for (const name of ["SIGTERM", "SIGKILL"] as const) {
    if (await waitUntil(() => !groups.some((group) => signal(-group, 0)))) return;
    for (const group of groups) signal(-group, name);
  }
}

async function stopWindowsTree(child: ChildProcess, pid: number): Promise<void> {
  const hasExited = (): boolean => child.exitCode !== null || child.signalCode !== null;
  // Windows soon gives an id to another process, so each is dropped as soon as it is seen to have ended.
  let running = hasExited() ? [] : [pid, ...descendantsOf(pid, await windowsProcesses())];
  child.stdin?.end();
  const haveEnded = (): boolean => {
    running = running.filter((member) => (member === pid ? !hasExited() : signal(member, 0)));
    return running.length === 0;
  };
  if (await waitUntil(haveEnded)) return;
  await output(systemProgram("taskkill.exe"), [...running.flatMap((member) => ["/pid", String(member)]), "/T", "/F"]);
}

/** Servers stop together, and share one slow start of PowerShell. */
function windowsProcesses(): Promise<ProcessRow[]> {
  const powerShell = systemProgram("WindowsPowerShell", "v1.0", "powershell.exe");
  listing ??= output(powerShell, ["-NoProfile", "-NonInteractive", "-Command", LIST_PROCESSES], POWERSHELL_MS)
    .then(parseTable)
    .finally(() => {
      listing = undefined;
    });
  return listing;
}

/** A process keeps its parent's id after that has ended. One that is older than its parent belonged to an earlier one. */
function descendantsOf(root: number, rows: readonly ProcessRow[]): number[] {
  const family = new Set(rows.filter(([pid, parent]) => pid === root && parent === process.pid));
  for (const [member, , memberStart] of family) {
    for (const row of rows) if (row[1] === member && row[2] >= memberStart) family.add(row);
  }
  return [...family].slice(1).map(([pid]) => pid);
}

/** Named in full, since Windows looks for a program in the working folder first. */
export function systemProgram(...names: string[]): string {
  return join(process.env.SystemRoot ?? "C:\\Windows", "System32", ...names);
}

/** The child's own group, and those that its descendants have made. */
async function processGroups(leader: number): Promise<number[]> {
  const rows = parseTable(await output("/bin/ps", ["-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid="]));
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

function parseTable(text: string): ProcessRow[] {
  return text.split("\n").map((row) => row.trim().split(/\s+/).map(Number) as [number, number, number]);
}

/** A negative id means a group. */
function signal(id: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(id, name);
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
function output(program: string, args: readonly string[], timeout = 1000): Promise<string> {
  return new Promise((resolve) => {
    execFile(program, args, { timeout, windowsHide: true }, (_error, stdout) => resolve(stdout)).stdin?.end();
  });
}
