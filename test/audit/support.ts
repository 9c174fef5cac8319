import { spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, onTestFinished, vi } from "vitest";
import { withLog } from "../../src/audit/files.js";
import { verifyLog } from "../../src/audit/verify.js";
import { AuditLog } from "../../src/audit/writer.js";
import { CLI } from "../support/guard.js";
import { entry } from "./entries.js";

/** The path of a log in a folder that is removed after the test. */
export function scratchLog() {
  const folder = mkdtempSync(join(tmpdir(), "agent-guard-log-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 10 }));
  return join(folder, "audit.log");
}

export async function writeLog(entries, { path = scratchLog(), maxBytes = 1e9, keepDays = undefined } = {}) {
  const log = new AuditLog({ path, max_bytes: maxBytes, keep_days: keepDays });
  for (const item of entries) await log.append(item);
  await log.close();
  return path;
}

export async function daysLater(days, work) {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + days * 86_400_000 });
  try {
    return await work();
  } finally {
    vi.useRealTimers();
  }
}

export const numbered = (count) => Array.from({ length: count }, (_, n) => entry({ call_id: `call-${n + 1}` }));
export const linesOf = (file) => (existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1) : []);
export const recordsOf = (file) => linesOf(file).map((line) => JSON.parse(line));
export const editLines = (file, edit) => writeFileSync(file, `${edit(linesOf(file)).join("\n")}\n`);
export const sha256 = (text) => createHash("sha256").update(text).digest("hex");
export const chainOf = (path, anchor?) => withLog(path, (files) => verifyLog(files, anchor));

export function archiveOf(path) {
  const folder = `${path}.archive`;
  return (existsSync(folder) ? readdirSync(folder) : []).sort().map((name) => join(folder, name));
}

/** The lines of every segment, read without the product's code. */
export function allLines(path) {
  const segments = archiveOf(path).filter((file) => /\.jsonl(\.gz)?$/.test(file) && !existsSync(`${file}.gz`));
  const unzip = (file) => gunzipSync(readFileSync(file)).toString().split("\n").slice(0, -1);
  return [...segments, `${path}.1`, path].flatMap((file) => (file.endsWith(".gz") ? unzip(file) : linesOf(file)));
}

/** What a forger would do to a line after changing it. */
export function rehash(line) {
  const hashed = line.slice(0, line.lastIndexOf(',"hash":'));
  return `${hashed},"hash":"${sha256(hashed)}"}`;
}

/** Checks lines without the product's code, and gives their records. */
export function expectOneChain(lines) {
  const records = lines.map((line) => JSON.parse(line));
  const follows = (record, before) => !before || (record.prev_hash === before.hash && record.seq === before.seq + 1);
  expect(lines.filter((line, at) => line !== rehash(line) || !follows(records[at], records[at - 1]))).toEqual([]);
  return records;
}

function cliOptions(log, env = {}) {
  const home = dirname(log);
  return { cwd: home, env: { PATH: process.env.PATH, HOME: home, USERPROFILE: home, TZ: "UTC", ...env } };
}

export function runOnLog(log, command, ...args) {
  const options = { ...cliOptions(log), encoding: "utf8", maxBuffer: 1e9 } as const;
  return spawnSync(process.execPath, [CLI, command, "--log", log, ...args], options);
}

export function startOnLog(log, command, ...args) {
  const child = spawn(process.execPath, [CLI, command, "--log", log, ...args], cliOptions(log));
  onTestFinished(() => void child.kill());
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  return { child, output };
}
