// Measures the built `agent-guard serve` on loopback, with default checks and the log on.
// Usage: npm run bench:serve -- [TIMED_CALLS] [CALLS_UNDER_LOAD]
import { execFileSync } from "node:child_process";
import { cpus } from "node:os";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Client as SessionClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as SessionTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { formatTable } from "../src/report/table.js";
import { type EchoClient, fetchWithoutSignal, timeEcho, timeInTurns } from "./support/echo-calls.js";
import { inProject, Scratch } from "./support/scratch.js";
import { type Listening, startListening, startService, stopAll } from "./support/service.js";
import { figure, median } from "./support/statistics.js";

const TIMED_CALLS = Number(process.argv[2] ?? 2000);
const CALLS_UNDER_LOAD = Number(process.argv[3] ?? 100_000);
const CLIENTS = 50;
const READINGS = 10;
const INFO = { name: "bench", version: "1" };
const ECHO = [process.execPath, inProject("bench/support/echo-server.mjs")];
const DIRECT = [
  { mode: "stream", label: "2025-11-25, event stream", connect: connectWithSession },
  { mode: "json", label: "2025-11-25, JSON", connect: connectWithSession },
  { mode: "stateless", label: "2026-07-28", connect: connectStateless },
];

const scratch = new Scratch();
console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}\n`);
if (TIMED_CALLS > 0) await timeSmallCalls();
if (CALLS_UNDER_LOAD > 0) await watchMemory();
process.exit();

async function timeSmallCalls(): Promise<void> {
  const rows = [
    ["The SDK's HTTP server", "Bytes", "Direct ms", "serve, then stdio", "Ratio", "serve, then HTTP", "Ratio"],
  ];
  for (const { mode, label, connect } of DIRECT) {
    const direct = await startListening([...ECHO, mode], scratch.env);
    const ways = [direct, await serveBefore({ command: [...ECHO, "stdio"] }), await serveBefore({ url: direct.url })];
    const clients = await Promise.all(ways.map(({ url }) => connect(url)));
    for (const sentences of [1, 10]) {
      const [alone = 0, ...guarded] = (await timeInTurns(clients, TIMED_CALLS, sentences)).map(median);
      rows.push([
        label,
        `${100 * sentences}`,
        figure(alone),
        ...guarded.flatMap((ms) => [figure(ms), figure(ms / alone)]),
      ]);
    }
    await stopAll(ways.toReversed());
  }
  console.log(`Medians of ${TIMED_CALLS} calls, taken in turns\n${formatTable(rows)}\n`);
}

async function watchMemory(): Promise<void> {
  const { url, child } = await serveBefore({ command: [...ECHO, "stdio"], startup_timeout_seconds: 120 });
  const connecting = Array.from({ length: CLIENTS }, (_, n) => (n % 2 ? connectStateless : connectWithSession)(url));
  const clients = await Promise.all(connecting);
  const rows = [["Calls", "Calls a second", "Resident MB"]];
  let made = 0;
  for (let reading = 1; reading <= READINGS; reading++) {
    const [before, start] = [made, performance.now()];
    const work = async (client: EchoClient): Promise<void> => {
      while (made < (CALLS_UNDER_LOAD * reading) / READINGS) await timeEcho(client, made++);
    };
    await Promise.all(clients.map(work));
    const megabytes = Number(execFileSync("ps", ["-o", "rss=", "-p", String(child.pid)])) / 1024;
    rows.push([`${made}`, figure(((made - before) * 1000) / (performance.now() - start)), figure(megabytes)]);
  }
  await stopAll([{ url, child }]);
  console.log(`${CLIENTS} clients at once, half of them with a session. Every reply was right.\n${formatTable(rows)}`);
}

function serveBefore(server: object): Promise<Listening> {
  return startService(scratch, { servers: [{ name: "echo", prefix: false, ...server }] });
}

async function connectWithSession(url: string): Promise<EchoClient> {
  const client = new SessionClient(INFO);
  await client.connect(new SessionTransport(new URL(url), { fetch: fetchWithoutSignal }));
  await client.listTools();
  return client;
}

async function connectStateless(url: string): Promise<EchoClient> {
  const client = new Client(INFO, { versionNegotiation: { mode: { pin: "2026-07-28" } } });
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { fetch: fetchWithoutSignal }));
  await client.listTools();
  return client;
}
