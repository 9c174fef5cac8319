import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { CLI, type Scratch } from "./scratch.js";

export interface Listening {
  readonly url: string;
  readonly child: ChildProcess;
}

const started: ChildProcess[] = [];
process.on("exit", () => {
  for (const child of started) child.kill();
});

/** Starts a program that prints its address. It is stopped at exit. */
export function startListening([program = "", ...args]: readonly string[], env: NodeJS.ProcessEnv): Promise<Listening> {
  const child = spawn(program, args, { env, stdio: ["ignore", "pipe", "pipe"] });
  started.push(child);
  let output = "";
  return new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr] as Readable[]) {
      stream.on("data", (chunk) => {
        output = `${output}${chunk}`.slice(-4096);
        const url = /http:\S+\/mcp\b/.exec(output)?.[0];
        if (url) resolve({ url, child });
      });
    }
    child.on("error", reject).on("exit", () => reject(new Error(`${args[0]} ended:\n${output}`)));
  });
}

/** Waits for their end, since a service writes into the scratch folder until then. */
export async function stopAll(programs: readonly Listening[]): Promise<void> {
  await Promise.all(programs.map(({ child }) => child.kill() && once(child, "exit")));
}

/** Starts the built `agent-guard serve` on loopback. Its `url` holds the token. */
export async function startService(scratch: Scratch, config: object): Promise<Listening> {
  const command = [...CLI, "serve", "--port", "0", "--config", scratch.config(config)];
  const { url, child } = await startListening(command, { ...scratch.env, AGENT_GUARD_TOKEN: undefined });
  return { url: `${url}/${readFileSync(join(scratch.folder, ".agent-guard", "serve-token"), "utf8").trim()}`, child };
}
