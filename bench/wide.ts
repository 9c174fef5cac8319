// Each feature at its usual size and at ten times that, to show what grows faster than its input.
// Usage: npm run bench:wide [-- --only TEXT]
import { spawnSync } from "node:child_process";
import { parseArgs } from "node:util";
import { formatTable } from "../src/report/table.js";
import { Connection } from "./support/connection.js";
import { CLI, inProject, Scratch } from "./support/scratch.js";
import { figure, median } from "./support/statistics.js";
import { RealText } from "./support/texts.js";
import { policyOf, type Workload, workloads } from "./support/workloads.js";

const ROUNDS = 7;
const TURN_MS = 150;
const SMALL_CALL = { command: "git status --short" };

const { only } = parseArgs({ options: { only: { type: "string", default: "" } } }).values;
const scratch = new Scratch();
const server = [process.execPath, inProject("bench/support/server.mjs")];
const sdkRelay = [process.execPath, inProject("bench/relays/sdk-relay.mjs"), ...server];
const servers = [{ name: "s", command: server }];
const open = (command: readonly string[]): Promise<Connection> => new Connection(command, scratch.env).open();

const calls = [["Added to a call (ms)", "usual", "× SDK relay", "ten times", "growth"]];
for (const workload of workloads(scratch, new RealText()).filter(({ title }) => title.includes(only))) {
  // The SDK relay closes its connection above 10 MiB, so it runs only at the usual size.
  const [usual = 0, baseline = 0] = await addedBy(workload, 1, [sdkRelay]);
  const [large = 0] = await addedBy(workload, 10, []);
  calls.push([workload.title, figure(usual), (usual / baseline).toFixed(1), figure(large), (large / usual).toFixed(1)]);
}
console.log(formatTable(calls));

const wholes = [["In all (ms)", "usual", "ten times", "growth"]];
for (const [title, measure] of Object.entries({
  "Launch and list: 20 servers, 1,000 tools": listManyTools,
  "Eight proxies on one log, 8,000 calls": (scale: number) => eightProxies(scale, () => "one.log"),
  "Eight proxies on eight logs, the same": (scale: number) => eightProxies(scale, (index) => `${index}.log`),
  "check of a call, 500 policy patterns": checkCall,
}).filter(([name]) => name.includes(only))) {
  const [usual, large] = [await measure(1), await measure(10)];
  wholes.push([title, figure(usual), figure(large), (large / usual).toFixed(1)]);
}
console.log(`\n${formatTable(wholes)}`);
if ("Resident memory".includes(only)) {
  console.log(
    `\nResident memory (MB) after each 40,000 of 200,000 calls: ${(await memoryOverTime()).map(figure).join(", ")}`,
  );
}

/** The median time that the guard, and each of `others`, adds over a direct connection. */
async function addedBy(workload: Workload, scale: number, others: readonly string[][]): Promise<number[]> {
  const commands = [server, scratch.guard({ servers, ...workload.config?.(scale) }), ...others];
  const connections = await Promise.all(commands.map(open));
  const preparation = workload.prepare?.(scale);
  if (preparation) await connections[1]?.time(...preparation);
  const call = workload.call(scale);
  const samples = commands.map((): number[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, connection] of connections.entries()) {
      // The first two rounds warm up.
      const kept = round < 2 ? [] : (samples[index] as number[]);
      for (const end = performance.now() + TURN_MS; performance.now() < end; ) {
        kept.push(await connection.time(...call));
      }
    }
  }
  await Promise.all(connections.map((connection) => connection.close()));
  return samples.slice(1).map((own) => median(own) - median(samples[0] ?? []));
}

async function listManyTools(scale: number): Promise<number> {
  const many = Array.from({ length: 20 }, (_, index) => ({
    name: `s${index}`,
    command: [...server, String(50 * scale - 5)],
  }));
  const startedAt = performance.now();
  const connection = await open(scratch.guard({ servers: many }));
  const milliseconds = performance.now() - startedAt;
  await connection.close();
  return milliseconds;
}

async function eightProxies(scale: number, logOf: (index: number) => string): Promise<number> {
  const connections = await Promise.all(
    Array.from({ length: 8 }, (_, index) => open(scratch.guard({ servers, audit: { path: logOf(index) } }))),
  );
  const startedAt = performance.now();
  await Promise.all(connections.map((connection) => repeat(connection, 1000 * scale)));
  const milliseconds = performance.now() - startedAt;
  await Promise.all(connections.map((connection) => connection.close()));
  return milliseconds;
}

async function checkCall(scale: number): Promise<number> {
  const [node = "", ...cli] = CLI;
  const args = [
    ...cli,
    "check",
    "s__run",
    JSON.stringify(SMALL_CALL),
    "--config",
    scratch.config({ servers, policy: policyOf(500 * scale) }),
  ];
  const startedAt = performance.now();
  if (spawnSync(node, args, { env: scratch.env }).status !== 0) throw new Error("check failed");
  return performance.now() - startedAt;
}

async function memoryOverTime(): Promise<number[]> {
  const connection = await open(scratch.guard({ servers }));
  const sizes = [];
  while (sizes.length < 5) {
    await repeat(connection, 40_000);
    sizes.push(connection.residentMegabytes);
  }
  await connection.close();
  return sizes;
}

async function repeat(connection: Connection, count: number): Promise<void> {
  for (let done = 0; done < count; done++) {
    await connection.time("run", { command: `${SMALL_CALL.command} src/file${done}.ts` });
  }
}
