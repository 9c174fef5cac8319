import { type ChildProcessByStdio, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import type { Readable, Writable } from "node:stream";

type Reply = ReturnType<typeof JSON.parse>;

/** Even decoding a longer reply would delay the small calls beside it. No refusal is as long. */
const MAX_PARSED_BYTES = 2_000_000;
const NEWLINE = 0x0a;

/** A client that does as little as it can, so that the time measured is the other side's. */
export class Connection {
  readonly #child: ChildProcessByStdio<Writable, Readable, null>;
  #chunks: Buffer[] = [];
  /** By id. Each is given its reply and when that arrived, or nothing if the process has exited. */
  readonly #waiting = new Map<number, (reply?: Reply, arrivedAt?: number) => void>();
  #nextId = 0;
  #tools: string[] = [];

  constructor([program = "", ...args]: readonly string[], env: NodeJS.ProcessEnv) {
    this.#child = spawn(program, args, { env, stdio: ["pipe", "pipe", "ignore"] });
    this.#child.on("exit", () => {
      for (const settle of this.#waiting.values()) settle();
    });
    this.#child.stdout.on("data", (chunk: Buffer) => {
      const arrivedAt = performance.now();
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
        const reply = replyIn([...this.#chunks.splice(0), chunk.subarray(start, end)]);
        this.#waiting.get(reply.id)?.(reply, arrivedAt);
        start = end + 1;
      }
      if (start < chunk.length) this.#chunks.push(chunk.subarray(start));
    });
  }

  get residentMegabytes(): number {
    return Number(execFileSync("ps", ["-o", "rss=", "-p", String(this.#child.pid)])) / 1024;
  }

  /** The most that it has held so far. Only Linux tells. */
  get peakMegabytes(): number {
    if (process.platform !== "linux") return Number.NaN;
    return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${this.#child.pid}/status`, "utf8"))?.[1]) / 1024;
  }

  /** Shakes hands and lists the tools. */
  async open(client = "bench"): Promise<this> {
    await this.#exchange("initialize", {
      protocolVersion: "2025-11-25",
      capabilities: {},
      clientInfo: { name: client, version: "1" },
    });
    this.#child.stdin.write('{"jsonrpc":"2.0","method":"notifications/initialized"}\n');
    const { reply } = await this.#exchange("tools/list", {});
    this.#tools = reply.result.tools.map(({ name }: { name: string }) => name);
    return this;
  }

  /** Gives the milliseconds from sending to the last byte of the reply. Throws if the call did not succeed. */
  async time(tool: string, args: unknown): Promise<number> {
    const name = this.#tools.find((listed) => listed.endsWith(tool)) ?? tool;
    const { reply, milliseconds } = await this.#exchange("tools/call", { name, arguments: args });
    if (!reply.result || reply.result.isError) {
      throw new Error(`${tool} failed: ${JSON.stringify(reply).slice(0, 400)}`);
    }
    return milliseconds;
  }

  async close(): Promise<void> {
    this.#child.stdin.end();
    await once(this.#child, "exit");
  }

  #exchange(method: string, params: unknown): Promise<{ reply: Reply; milliseconds: number }> {
    const id = this.#nextId++;
    const line = Buffer.from(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
    return new Promise((resolve, reject) => {
      const sentAt = performance.now();
      this.#waiting.set(id, (reply, arrivedAt = 0) => {
        this.#waiting.delete(id);
        if (reply) resolve({ reply, milliseconds: arrivedAt - sentAt });
        else reject(new Error(`${this.#child.spawnargs.join(" ")} exited before it answered ${method}`));
      });
      this.#child.stdin.write(line);
    });
  }
}

function replyIn(pieces: readonly Buffer[]): Reply {
  const size = pieces.reduce((sum, { length }) => sum + length, 0);
  if (size <= MAX_PARSED_BYTES) return JSON.parse(Buffer.concat(pieces).toString());
  // The SDK writes the id last.
  const ends = Buffer.concat([Buffer.concat(pieces, 40), Buffer.concat(pieces.slice(-2)).subarray(-40)]);
  return { id: Number(/"id":(\d+)/.exec(ends.toString())?.[1]), result: {} };
}
