// Times a small call to a server on loopback: directly, and through the built CLI with default checks and the log on.
// Usage: npm run bench:remote -- [CALLS]
import { cpus } from "node:os";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { formatTable } from "../src/report/table.js";
import { fetchWithoutSignal, timeInTurns } from "./support/echo-calls.js";
import { inProject, Scratch } from "./support/scratch.js";
import { startListening } from "./support/service.js";
import { figure, median, percentile } from "./support/statistics.js";

const CALLS = Number(process.argv[2] ?? 3000);

const scratch = new Scratch();
const rows = [["Server replies in", "Direct ms (p99)", "Guarded ms (p99)", "Ratio"]];
for (const style of ["stream", "json"]) {
  const command = [process.execPath, inProject("bench/support/echo-server.mjs"), style];
  const { url, child } = await startListening(command, scratch.env);
  const transports = [
    new StreamableHTTPClientTransport(new URL(url), { fetch: fetchWithoutSignal }),
    throughGuard(url),
  ];
  const clients = await Promise.all(transports.map(connect));
  const [direct = [], guarded = []] = await timeInTurns(clients, CALLS);
  rows.push([style, summarise(direct), summarise(guarded), figure(median(guarded) / median(direct))]);
  await Promise.all(clients.map((client) => client.close()));
  child.kill();
}
console.log(`Medians of ${CALLS} calls of 100 bytes. Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}`);
console.log(formatTable(rows));

function throughGuard(url: string): Transport {
  const [command = "", ...args] = scratch.guard({ servers: [{ name: "remote", url, prefix: false }] });
  return new StdioClientTransport({ command, args, env: scratch.env });
}

async function connect(transport: Transport): Promise<Client> {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(transport);
  return client;
}

function summarise(times: number[]): string {
  return `${figure(median(times))} (${figure(percentile(times, 0.99))})`;
}
