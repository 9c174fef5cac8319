import { AuditLog } from "../audit/writer.js";
import { LiveConfig } from "../config/live.js";
import { openGuard } from "../guard/open.js";
import { hostnameOf } from "../serve/access.js";
import { Service } from "../serve/service.js";
import { takeToken } from "../serve/token.js";
import { errorCode } from "../util/errors.js";
import { isLoopback } from "../util/loopback.js";
import { findConfig, findLog } from "./locate.js";
import { runIdOf, tuneForTraffic, untilSignalled } from "./long-running.js";
import { say, sayAs } from "./stderr.js";

interface ServeOptions {
  readonly config?: string;
  readonly log?: string;
  readonly runId?: string;
  readonly port: number;
  readonly host: string;
  readonly allowHost?: readonly string[];
  readonly maxSessions: number;
  readonly idleSeconds: number;
}

export async function serve(options: ServeOptions): Promise<number> {
  const { port, host, allowHost = [], maxSessions, idleSeconds } = options;
  // To Node an empty address means all of them, and an unset variable in a script gives one.
  if (host.trim() === "") throw new Error("--host needs an address.");
  const unusable = allowHost.find((name) => name.includes("*") || !hostnameOf(name));
  if (unusable !== undefined) throw new Error(`--allow-host takes one host's full name, not "${unusable}".`);
  const config = new LiveConfig(findConfig(options), options.log === undefined ? undefined : await findLog(options));
  const token = takeToken();
  const log = new AuditLog(config.current.audit);
  const live = openGuard(config, { audit: log, runId: runIdOf(options), stderr: say });
  const service = new Service(live, {
    token,
    allowedHosts: [host, ...allowHost],
    maxSessions,
    idleMs: idleSeconds * 1000,
    serverOutput: sayAs,
  });

  const ended = untilSignalled();
  const exitCode = await service.listen(port, host).then(
    ({ address, family, port }) => {
      const hostname = family === "IPv6" ? `[${address}]` : address;
      say(`serving at http://${hostname}:${port}/mcp, to clients with the token in ${token.place}`);
      if (!isLoopback(hostname)) say("this is plain HTTP, and reachable from other machines: put TLS in front of it");
      tuneForTraffic();
      return ended;
    },
    (error: Error) => {
      const reason = errorCode(error) === "EADDRINUSE" ? "it is in use. Choose another with --port" : error.message;
      say(`cannot listen on port ${port} of ${host}: ${reason}`);
      return 1;
    },
  );
  await service.stop();
  await log.close();
  // Something that a server started may still hold a pipe of ours.
  process.exit(exitCode);
}
