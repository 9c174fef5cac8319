import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { AuditLog } from "../audit/writer.js";
import { LiveConfig } from "../config/live.js";
import { openGuard } from "../guard/open.js";
import { GuardProxy } from "../proxy/proxy.js";
import { settlesWithin } from "../util/time.js";
import { StreamTransport } from "../wire/streams.js";
import { findLog } from "./locate.js";
import { runIdOf, tuneForTraffic, untilSignalled } from "./long-running.js";
import { say, sayAs } from "./stderr.js";

/** With the servers' own grace, these keep a stop under three seconds. */
const LAST_CALLS_MS = 800;
const LAST_WRITES_MS = 400;
const OUTPUT_CHECK_MS = 500;

interface RunOptions {
  readonly config: string;
  readonly runId?: string;
  readonly log?: string;
}

export async function run(options: RunOptions): Promise<number> {
  if (process.stdin.isTTY) return explainLaunch(options.config);

  const live = new LiveConfig(options.config, options.log === undefined ? undefined : await findLog(options));
  const { audit } = live.current;
  const log = new AuditLog(audit);
  const streams = { input: process.stdin, output: process.stdout, close: async () => {} };
  const guarding = openGuard(live, { audit: log, runId: runIdOf(options), stderr: say });
  const proxy = new GuardProxy({
    ...guarding,
    client: (events) => new StreamTransport(streams, events, () => live.current.limits.max_message_bytes),
    serverOutput: sayAs,
  });
  guarding.controls.onChange(proxy.obey);

  tuneForTraffic();
  const { graceMs, exitCode } = await untilTheEnd();
  await proxy.stop(graceMs);
  await settlesWithin(
    Promise.all([log.close(), new Promise((flushed) => process.stdout.write("", flushed))]),
    LAST_WRITES_MS,
  );
  // Something that a server started may still hold a pipe of ours.
  process.exit(exitCode);
}

function untilTheEnd(): Promise<{ graceMs: number; exitCode: number }> {
  return new Promise((end) => {
    const stopNow = (): void => end({ graceMs: 0, exitCode: 0 });
    process.stdin.on("end", () => end({ graceMs: LAST_CALLS_MS, exitCode: 0 })).on("error", stopNow);
    process.stdout.on("error", stopNow);
    void untilSignalled().then((exitCode) => end({ graceMs: 0, exitCode }));
    // A closed output shows only on a write. An empty one is enough where it is a socket, as under clients built on
    // Node.
    if (process.platform !== "win32") {
      setInterval(() => process.stdout.writableLength === 0 && process.stdout.write(""), OUTPUT_CHECK_MS);
    }
  });
}

function explainLaunch(config: string): number {
  const file = existsSync(config) ? resolve(config) : "/path/to/agent-guard.yaml";
  const entry = { command: process.execPath, args: [process.argv[1], "run", "--config", file] };
  console.error(
    [
      "agent-guard run speaks MCP on its input and output, so your MCP client should launch it.",
      "Run agent-guard init to set that up, or add this to the client's config yourself:",
      "",
      JSON.stringify({ mcpServers: { "agent-guard": entry } }, null, 2),
      "",
      "To try your servers from a terminal, run agent-guard doctor.",
    ].join("\n"),
  );
  return 1;
}
