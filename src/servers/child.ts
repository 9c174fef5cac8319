import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { existsSync } from "node:fs";
import spawn from "cross-spawn";
import { StreamTransport } from "../wire/streams.js";
import type { Connect } from "../wire/transport.js";
import type { Launch } from "./launch.js";
import { stopTree } from "./process-tree.js";
import type { StderrDrain } from "./stderr.js";

/** How long an exit waits for the end of the output, or the other way round. A grandchild can hold the pipe open. */
const SETTLE_MS = 100;
/** How often an exit waits again, for output that is paused. A grandchild can go on writing. */
const MAX_PAUSES = 10;

export function connectChild(launch: Launch, stderr: StderrDrain, maxBytes: () => number): Connect {
  return (events) => {
    // cross-spawn resolves Windows shims such as npx.cmd, and quotes their arguments.
    const child = spawn(launch.program, launch.args, {
      cwd: launch.cwd,
      env: launch.env,
      // Gives the child a process group of its own, which can be ended whole.
      detached: process.platform !== "win32",
      windowsHide: true,
    }) as ChildProcessWithoutNullStreams;

    const transport = new StreamTransport(
      { input: child.stdout, output: child.stdin, close: () => stopTree(child) },
      events,
      maxBytes,
    );
    let pauses = 0;
    let isClosed = false;
    const close = (reason: string): void => {
      if (isClosed) return;
      isClosed = true;
      stderr.end();
      events.closed(reason);
    };
    const closeAsItEnded = (): void => {
      const { pause } = transport;
      if (pause && pauses++ < MAX_PAUSES) void pause.then(closeSoon);
      else close(howItEnded(child));
    };
    const closeSoon = (): void => void setTimeout(closeAsItEnded, SETTLE_MS);
    child.on("error", (error) => close(`could not be started: ${explainSpawnError(error, launch)}`));
    child.on("close", closeAsItEnded);
    child.on("exit", closeSoon);
    child.stdout.on("close", closeSoon);
    child.stdin.on("error", closeSoon);
    child.stderr.setEncoding("utf8").on("data", (chunk: string) => stderr.push(chunk));
    return transport;
  };
}

function howItEnded({ exitCode, signalCode }: ChildProcessWithoutNullStreams): string {
  if (signalCode !== null) return `was ended by ${signalCode}`;
  return exitCode === null ? "closed its end of the connection" : `exited with code ${exitCode}`;
}

function explainSpawnError(error: NodeJS.ErrnoException, { program, cwd, env }: Launch): string {
  if (!existsSync(cwd)) return `its folder ${cwd} does not exist`;
  if (error.code === "EACCES") return `"${program}" is not executable`;
  if (error.code !== "ENOENT") return error.message;
  return /[\\/]/.test(program)
    ? `"${program}" was not found from ${cwd}`
    : `"${program}" was not found on the PATH ${env.PATH}`;
}
