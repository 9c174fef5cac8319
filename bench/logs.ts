// Times the audit log's writer and readers. Usage: npm run bench:logs -- [MEGABYTES [WORKLOAD...]]
import { fork, spawnSync } from "node:child_process";
import { hash } from "node:crypto";
import { once } from "node:events";
import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Head, seal } from "../src/audit/chain.js";
import { findLastLink } from "../src/audit/ending.js";
import { withLog } from "../src/audit/files.js";
import { readBytes, withLogFile } from "../src/audit/log-file.js";
import { archiveFolder, namesIn } from "../src/audit/paths.js";
import type { AuditEntry } from "../src/audit/record.js";
import { verifyLog } from "../src/audit/verify.js";
import { AuditLog } from "../src/audit/writer.js";
import { formatTable } from "../src/report/table.js";
import { answered, blockedCommand, entry } from "../test/audit/entries.js";
import { inProject, Scratch } from "./support/scratch.js";
import { figure } from "./support/statistics.js";

const MEGABYTE = 1024 * 1024;
const SEGMENT_BYTES = 50 * MEGABYTE;
/** So small that each batch of calls begins a segment: about 180 of them in 100 MB. */
const SMALL_SEGMENT_BYTES = 100_000;
const BATCH_CALLS = 500;
const ROUNDS = 3;
/** From this size on, one round is long enough to be steady. */
const LARGE_MEGABYTES = 1000;
const COMMANDS = [
  ["verify"],
  ["report"],
  ["report", "--json"],
  ["report", "--html", "page.html"],
  ["tail", "--no-follow", "-n", "20"],
  ["export", "--no-follow"],
];
/** Reads the same records from one plain file, so the readers get no allowance for inflating them. */
const BARE_PARSE = `
  const { createReadStream } = require("node:fs");
  const { createInterface } = require("node:readline");
  (async () => {
    for await (const line of createInterface({ input: createReadStream("plain.jsonl") })) JSON.parse(line);
  })();`;
/** On Linux, `maxRSS` starts from the size of the parent process, and `VmHWM` does not. */
const REPORT_USAGE = `data:text/javascript,${encodeURIComponent(`
  import { readFileSync } from "node:fs";
  process.on("exit", () => {
    const usage = process.resourceUsage();
    if (process.platform === "linux") usage.maxRSS = Number(/VmHWM:\\s*(\\d+)/.exec(readFileSync("/proc/self/status"))[1]);
    console.error(JSON.stringify(usage));
  });`)}`;

const callId = (n: number): string => hash("md5", String(n)).slice(0, 12);
const read = (n: number, ...paths: string[]): AuditEntry[] =>
  answered({ call_id: callId(n), args_summary: JSON.stringify({ path: paths[0] }), targets: { paths } });
const block = (n: number): AuditEntry[] => [blockedCommand(`rm -rf /srv/data/${n}`, { call_id: callId(n) })];

const ordinary = (n: number): AuditEntry[] =>
  n % 200 === 0 ? block(n) : read(n, `/srv/app/src/part-${n % 40}/file-${n % 1000}.ts`);

const WORKLOADS: Record<string, (n: number) => AuditEntry[]> = {
  ordinary,
  "many segments": ordinary,
  "every path distinct": (n) => read(n, `/srv/app/src/part-${n >> 3}/file-${n}.ts`),
  "every call blocked": block,
  "50 new paths a call": (n) => read(n, ...Array.from({ length: 50 }, (_, at) => `/srv/app/part-${n}/file-${at}.ts`)),
};

const scratch = new Scratch();
const [mode, ...rest] = process.argv.slice(2);
if (mode === "writer") await runWriter(rest[0] as string, Number(rest[1]));
else if (mode === "collector") await runCollector();
else {
  if (rest.length === 0) await timeWriters();
  await timeReaders(Number(mode ?? 100), rest);
}

async function timeWriters(): Promise<void> {
  const rows = [["Writers", "Records each", "µs a record", "Longest wait, ms", "Chain"]];
  for (const writers of [1, 8]) {
    for (const records of [2000, 20_000]) rows.push(await withScratchLog((path) => race(path, writers, records)));
  }
  console.log(`${formatTable(rows)}\n`);
}

async function race(path: string, writers: number, records: number): Promise<string[]> {
  const children = Array.from({ length: writers }, () =>
    fork(process.argv[1] as string, ["writer", path, `${records}`]),
  );
  await Promise.all(children.map((child) => once(child, "message")));
  const start = performance.now();
  const waits = await Promise.all(children.map(async (child) => child.send("go") && (await once(child, "message"))[0]));
  const each = ((performance.now() - start) * 1000) / (writers * records);
  const { status } = await withLog(path, verifyLog);
  return [`${writers}`, `${records}`, figure(each), figure(Math.max(...waits)), status];
}

async function runWriter(path: string, records: number): Promise<void> {
  const log = new AuditLog({ path, max_bytes: SEGMENT_BYTES });
  const record = entry();
  process.send?.("ready");
  await once(process, "message");
  let longestWait = 0;
  for (let n = 0; n < records; n++) {
    const start = performance.now();
    await log.append(record);
    longestWait = Math.max(longestWait, performance.now() - start);
  }
  await log.close();
  process.send?.(longestWait, () => process.disconnect());
}

/** Accepts every request unread, so that only the exporter is timed. */
async function runCollector(): Promise<void> {
  const server = createServer((request, response) => request.resume().on("end", () => response.end()));
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  process.send?.(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  await once(process, "disconnect");
}

async function timeReaders(megabytes: number, only: readonly string[]): Promise<void> {
  const rows = [
    [`${megabytes} MB of logs`, "Command", "ms", "× parse", "CPU × parse", "Records a second", "Resident MB"],
  ];
  const collector = fork(process.argv[1] as string, ["collector"]);
  const [url] = await once(collector, "message");
  const titles = ["JSON.parse of each line", ...COMMANDS.map((command) => command.join(" "))];
  for (const [name, workload] of Object.entries(WORKLOADS)) {
    if (only.length > 0 && !only.includes(name)) continue;
    const { records, usages } = await withScratchLog(async (path) => {
      await fill(path, megabytes * MEGABYTE, workload, name === "many segments" ? SMALL_SEGMENT_BYTES : SEGMENT_BYTES);
      const records = withLogFile(path, findLastLink)?.head.seq as number;
      return { records, usages: measureReaders(path, megabytes < LARGE_MEGABYTES ? ROUNDS : 1, url) };
    });
    const bare = usages[0] as Usage;
    for (const [at, { ms, cpu, mb }] of usages.entries()) {
      const title = titles[at] ?? "";
      const rate = title.startsWith("tail") ? "" : figure((records * 1000) / ms);
      rows.push([at === 0 ? name : "", title, ...[ms, ms / bare.ms, cpu / bare.cpu].map(figure), rate, figure(mb)]);
    }
  }
  collector.disconnect();
  console.log(`${formatTable(rows)}\n`);
}

/** The bare parse, then each command. They take turns, and each keeps the round in which it used least CPU. */
function measureReaders(path: string, count: number, collector: string): Usage[] {
  const cli = inProject("dist/agent-guard.js");
  const runs = [["-e", BARE_PARSE], ...COMMANDS.map((command) => [cli, ...command, "--log", path])];
  const rounds = Array.from({ length: count }, () => runs.map((args) => measure(args, dirname(path), collector)));
  return rounds.reduce((best, round) =>
    round.map((usage, at) => (best[at] && best[at].cpu < usage.cpu ? best[at] : usage)),
  );
}

/** Writes a log of that size, waits until its archive is compressed, and puts a plain copy beside it. */
async function fill(
  path: string,
  bytes: number,
  workload: (n: number) => AuditEntry[],
  max_bytes: number,
): Promise<void> {
  const log = new AuditLog({ path, max_bytes });
  // The writer takes one call in each batch, and so rotates and compresses. The rest go in at once, which is faster.
  for (let n = 0, size = 0; size < bytes; n += BATCH_CALLS) {
    for (const record of workload(n)) await log.append(record);
    size += appendAtOnce(path, Array.from({ length: BATCH_CALLS - 1 }, (_, at) => workload(n + at + 1)).flat());
  }
  while (namesIn(archiveFolder(path)).some((name) => !name.endsWith(".gz"))) await sleep(100);
  await log.close();
  await withLog(path, (files) => {
    for (const file of files) appendFileSync(join(dirname(path), "plain.jsonl"), readBytes(file, 0, file.size));
  });
}

/** Gives the length that it added. */
function appendAtOnce(path: string, entries: readonly AuditEntry[]): number {
  let head = withLogFile(path, findLastLink)?.head as Head;
  const lines = entries.map((record) => {
    const sealed = seal(record, head);
    head = sealed.head;
    return `${sealed.line}\n`;
  });
  const text = lines.join("");
  appendFileSync(path, text);
  return text.length;
}

interface Usage {
  readonly ms: number;
  readonly cpu: number;
  readonly mb: number;
}

function measure(args: string[], cwd: string, collector: string): Usage {
  // A new home, so that each export starts from the first record.
  const home = mkdtempSync(join(cwd, "home-"));
  const start = performance.now();
  const run = spawnSync(process.execPath, ["--import", REPORT_USAGE, ...args], {
    cwd,
    env: { HOME: home, USERPROFILE: home, OTEL_EXPORTER_OTLP_ENDPOINT: collector },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const ms = performance.now() - start;
  if (run.status !== 0) throw new Error(`${args.join(" ")} failed: ${run.stderr}`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(run.stderr.toString());
  return { ms, cpu: userCPUTime + systemCPUTime, mb: maxRSS / 1024 };
}

/** The logs are large, so each goes as soon as it has been used. */
async function withScratchLog<T>(use: (path: string) => Promise<T>): Promise<T> {
  const folder = join(scratch.folder, "logs");
  const result = await use(join(folder, "audit.log"));
  rmSync(folder, { recursive: true });
  return result;
}
