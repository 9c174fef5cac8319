// What the guard adds to a call, beside a direct connection, a byte pipe, a relay on the SDK and one that only logs.
// Usage: npm run bench -- [--peer "COMMAND"] [--rounds N] [--only TEXT] [--twice]
// The server sends each text once. --twice takes the reference filesystem server instead, which sends it twice.
// In COMMAND, {server} stands for the real server's command line; without it, that is appended.
import { cpus } from "node:os";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { formatTable } from "../src/report/table.js";
import { Connection } from "./support/connection.js";
import { FAIRNESS, measureFairness } from "./support/fairness.js";
import { inProject, Scratch } from "./support/scratch.js";
import { figure, median, percentile } from "./support/statistics.js";
import { RealText } from "./support/texts.js";

interface Row {
  readonly title: string;
  readonly bytes: number;
  /** Calls in one turn. Each reads another file. */
  readonly calls: number;
  readonly warmUpTurns: number;
  readonly pauseMs?: number;
  readonly target: number;
}

const ROWS: readonly Row[] = [
  { title: "100 B call, back to back", bytes: 100, calls: 200, warmUpTurns: 10, target: 1.5 },
  { title: "100 B call, 30 ms apart", bytes: 100, calls: 8, warmUpTurns: 0, pauseMs: 30, target: 1.5 },
  { title: "16 KB result", bytes: 16_000, calls: 100, warmUpTurns: 3, target: 1.5 },
  { title: "200 KB result", bytes: 200_000, calls: 15, warmUpTurns: 1, target: 1.5 },
  { title: "4 MB result", bytes: 4_000_000, calls: 2, warmUpTurns: 1, target: 0.5 },
];
const LAUNCH = { title: "Launch to first tools/list", target: 0.5 };
const MEMORY_AFTER = "16 KB result";

const { values: options } = parseArgs({
  options: {
    peer: { type: "string", multiple: true },
    rounds: { type: "string", default: "15" },
    twice: { type: "boolean", default: false },
    only: { type: "string", default: "" },
  },
});
const scratch = new Scratch();
const text = new RealText();
const server = [
  process.execPath,
  ...(options.twice
    ? [
        inProject("node_modules/@modelcontextprotocol/server-filesystem/dist/index.js"),
        dirname(scratch.write("files/.keep", "")),
      ]
    : [inProject("bench/support/server.mjs")]),
];
const contenders = new Map([
  ["direct", server],
  ["byte pipe", [process.execPath, inProject("bench/relays/byte-pipe.mjs"), ...server]],
  ["SDK relay", [process.execPath, inProject("bench/relays/sdk-relay.mjs"), ...server]],
  ["Agent Guard", scratch.guard({ servers: [{ name: "fs", command: server }] })],
  ["log only", [process.execPath, inProject("bench/relays/log-only.mjs"), ...server]],
  ...(options.peer ?? []).map((command, index): [string, string[]] => [`peer ${index + 1}`, peerCommand(command)]),
]);

console.log(`Node ${process.versions.node}, ${process.platform}, ${cpus().length} × ${cpus()[0]?.model}. Times in ms.`);
const connections = await Promise.all(
  [...contenders.values()].map((command) => new Connection(command, scratch.env).open()),
);
for (const row of ROWS.filter(({ title }) => title.includes(options.only))) {
  const files = Array.from({ length: row.calls }, (_, index) =>
    scratch.write(`files/${index}.txt`, text.take(row.bytes)),
  );
  const turn = (contender: number): Promise<number[]> =>
    readAll(connections[contender] as Connection, files, row.pauseMs);
  await inTurns(row.warmUpTurns, turn);
  print(row, await inTurns(Number(options.rounds), turn));
  if (row.title === MEMORY_AFTER && process.platform !== "win32") printMemory();
}
await Promise.all(connections.map((connection) => connection.close()));
if (LAUNCH.title.includes(options.only)) print(LAUNCH, await inTurns(Number(options.rounds), launch));
if (FAIRNESS.includes(options.only)) console.log(`\n${await measureFairness(scratch, text)}`);

function peerCommand(command: string): string[] {
  const words = command.split(/\s+/);
  return words.includes("{server}")
    ? words.flatMap((word) => (word === "{server}" ? server : word))
    : [...words, ...server];
}

/** Contenders take turns, and another goes first each round, so that drift in the machine touches all alike. */
async function inTurns(rounds: number, turn: (contender: number) => Promise<number[]>): Promise<number[][]> {
  const samples = [...contenders].map((): number[] => []);
  for (let step = 0; step < rounds * contenders.size; step++) {
    const contender = (step + Math.floor(step / contenders.size)) % contenders.size;
    samples[contender]?.push(...(await turn(contender)));
  }
  return samples;
}

async function readAll(connection: Connection, files: readonly string[], pauseMs?: number): Promise<number[]> {
  const samples = [];
  for (const path of files) {
    if (pauseMs) await sleep(pauseMs);
    samples.push(await connection.time("read_text_file", { path }));
  }
  return samples;
}

async function launch(contender: number): Promise<number[]> {
  const startedAt = performance.now();
  const connection = await new Connection([...contenders.values()][contender] as string[], scratch.env).open();
  const milliseconds = performance.now() - startedAt;
  await connection.close();
  return [milliseconds];
}

function print({ title, target }: Pick<Row, "title" | "target">, samples: readonly number[][]): void {
  const added = samples.map((own) => median(own) - median(samples[0] ?? []));
  const rows = [...contenders.keys()].map((name, index) => {
    const own = samples[index] ?? [];
    const comparison =
      index === 0 ? [] : [figure(added[index] ?? 0), ((added[index] ?? 0) / (added[2] ?? 0)).toFixed(2)];
    return [
      `  ${name}`,
      figure(median(own)),
      figure(percentile(own, 0.99)),
      ...comparison,
      ...(index === 3 ? [`target ≤ ${target}`] : []),
    ];
  });
  console.log(`\n${formatTable([[title, "median", "p99", "added", "× SDK relay"], ...rows])}`);
}

function printMemory(): void {
  const sizes = connections.map((connection) => connection.residentMegabytes);
  const rows = [...contenders.keys()].map((name, index) => [
    `  ${name}`,
    figure(sizes[index] ?? 0),
    ((sizes[index] ?? 0) / (sizes[1] ?? 0)).toFixed(2),
    index === 3 ? "target ≤ 1.5" : "",
  ]);
  console.log(`\n${formatTable([["Resident memory", "MB", "× byte pipe"], ...rows.slice(1)])}`);
}
