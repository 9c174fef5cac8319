import type { Guard } from "../guard/guard.js";
import type { TrySave } from "../guard/pinning.js";
import { remoteHostOf } from "../servers/connect.js";
import { markEnded, markOpen, newRun, takeKilledRuns } from "../state/open-runs.js";
import { VERSION } from "../version.js";

/** Records a run's start and end. Some clients send SIGKILL at once, so a start also records the ends that are owed. */
export class RunLog {
  readonly #guard: Guard;
  readonly #trySave: TrySave;
  readonly #run = newRun();
  #catchingUp: Promise<void> | undefined;

  constructor(guard: Guard, trySave: TrySave) {
    this.#guard = guard;
    this.#trySave = trySave;
  }

  start(): void {
    const { config, log } = this.#guard;
    this.#log("run_start", `run started with ${config.servers.map(({ name }) => name).join(", ") || "no servers"}`);
    this.#trySave(() => {
      markOpen(this.#run, config.audit.path);
      const killed = takeKilledRuns(config.audit.path);
      if (killed.length === 0) return;
      this.#catchingUp = import("./killed-runs.js")
        .then(({ logKilledRuns }) => logKilledRuns(killed, config.audit))
        .catch((error: Error) => log.stderr(error.message));
    });
  }

  async end(): Promise<void> {
    await this.#catchingUp;
    this.#log("run_end", "run ended");
    markEnded(this.#run.id);
  }

  #log(event: "run_start" | "run_end", summary: string): void {
    const { config, log, scrub } = this.#guard;
    const { servers, hash, mode } = config;
    const remote = servers.flatMap((server) =>
      "url" in server ? [[server.name, scrub(remoteHostOf(server) ?? "")]] : [],
    );
    const hosts = remote.length > 0 ? Object.fromEntries(remote) : undefined;
    const names = servers.map(({ name }) => name);
    const details = { version: VERSION, servers: names, hosts, config_hash: hash, mode, proxy_id: this.#run.id };
    log.event({ event, summary, details });
  }
}
