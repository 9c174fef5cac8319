// Times a small call to a server on loopback: directly, and through the built CLI with default checks and the log on.
// Usage: npm run bench:remote -- [CALLS]
import { fork } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { cpus } from "node:os";
import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { z } from "zod";
import { formatTable } from "../src/report/table.js";
import { Scratch } from "./support/scratch.js";
import { figure, median, percentile } from "./support/statistics.js";

const CALLS = Number(process.argv[2] ?? 3000);
const WARM_UP_CALLS = 1500;
const CALLS_A_TURN = 50;
const SESSION_PATHS = ["/stream/direct", "/stream/guard", "/json/direct", "/json/guard"];

if (process.send) await serve();
else await measure();

/** Runs in a process of its own, as a real server would. Each path is one session. */
async function serve(): Promise<void> {
  const sessions = new Map<unknown, StreamableHTTPServerTransport>();
  for (const path of SESSION_PATHS) {
    const server = new McpServer({ name: "echo", version: "1" });
    server.registerTool("echo", { inputSchema: { text: z.string() } }, ({ text }) => ({
      content: [{ type: "text", text }],
    }));
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: () => path,
      enableJsonResponse: path.startsWith("/json"),
    });
    await server.connect(transport);
    sessions.set(path, transport);
  }
  const http = createServer(async (request, response) => {
    const body = request.method === "POST" ? await json(request) : undefined;
    await sessions.get(request.url)?.handleRequest(request, response, body);
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  process.send?.(`http://127.0.0.1:${(http.address() as AddressInfo).port}`);
  process.on("disconnect", () => process.exit());
}

async function measure(): Promise<void> {
  const scratch = new Scratch();
  const server = fork(fileURLToPath(import.meta.url));
  try {
    const [origin] = await once(server, "message");
    const rows = [["Server replies in", "Direct ms (p99)", "Guarded ms (p99)", "Ratio"]];
    for (const style of ["stream", "json"]) {
      const [direct = [], guarded = []] = await timeInTurns([
        new StreamableHTTPClientTransport(new URL(`${origin}/${style}/direct`), { fetch: fetchWithoutSignal }),
        throughGuard(`${origin}/${style}/guard`, scratch),
      ]);
      rows.push([style, summarise(direct), summarise(guarded), figure(median(guarded) / median(direct))]);
    }
    console.log(
      `Medians of ${CALLS} calls of 100 bytes. Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}`,
    );
    console.log(formatTable(rows));
  } finally {
    server.disconnect();
  }
}

/** The SDK gives every request the same signal, whose listeners pile up and would slow the direct client down. */
function fetchWithoutSignal(url: string | URL, init?: RequestInit): Promise<Response> {
  return fetch(url, init?.method === "POST" ? { ...init, signal: null } : init);
}

function throughGuard(url: string, scratch: Scratch): Transport {
  const [command = "", ...args] = scratch.guard({ servers: [{ name: "remote", url, prefix: false }] });
  return new StdioClientTransport({ command, args, env: scratch.env });
}

/** Taking turns spreads the machine's other load evenly. */
async function timeInTurns(transports: Transport[]): Promise<number[][]> {
  const runs = transports.map((transport) => ({
    transport,
    client: new Client({ name: "bench", version: "1" }),
    times: [] as number[],
  }));
  for (const { client, transport } of runs) await client.connect(transport);
  for (let done = 0; done < WARM_UP_CALLS + CALLS; done += CALLS_A_TURN) {
    for (const { client, times } of runs) {
      for (let call = done; call < done + CALLS_A_TURN; call++) times.push(await timeCall(client, call));
    }
  }
  await Promise.all(runs.map(({ client }) => client.close()));
  return runs.map(({ times }) => times.slice(WARM_UP_CALLS));
}

async function timeCall(client: Client, number: number): Promise<number> {
  const text = `Note ${number}: the release moves to Thursday, because the review of the billing page is still open.`;
  const start = performance.now();
  const { isError } = await client.callTool({ name: "echo", arguments: { text } });
  if (isError) throw new Error("The call failed");
  return performance.now() - start;
}

function summarise(times: number[]): string {
  return `${figure(median(times))} (${figure(percentile(times, 0.99))})`;
}
