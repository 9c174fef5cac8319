import type { AuditEntry } from "../audit/record.js";
import { LiveConfig } from "../config/live.js";
import { Guard } from "../guard/guard.js";
import type { Backend } from "../proxy/backend.js";
import { Catalogue } from "../proxy/catalogue.js";
import { helloFor } from "../proxy/handshake.js";
import { METHOD_NOT_FOUND } from "../wire/message.js";

/** Some servers list certain tools only to a client that can do these. */
const ABLE_CLIENT = { capabilities: { sampling: {}, elicitation: { form: {}, url: {} } } };

const ignore = (): void => {};

/** The guard and the servers of `run`, for a look that calls no tool and writes no log or pin. */
export class Survey {
  readonly guard: Guard;
  readonly catalogue: Catalogue;
  /** What `run` would have logged. */
  readonly entries: AuditEntry[] = [];

  constructor(configFile: string) {
    const log = { append: async (entry: AuditEntry) => void this.entries.push(entry) };
    this.guard = new Guard(
      { config: new LiveConfig(configFile), log, readOnly: true, say: ignore },
      { askClient: async () => undefined, halted: ignore, rulesChanged: ignore },
    );
    this.catalogue = new Catalogue(this.guard, {
      request: async (_backend, { method }) => (method === "ping" ? { result: {} } : METHOD_NOT_FOUND),
      ready: ignore,
      notification: ignore,
      stderr: ignore,
      changed: ignore,
    });
  }

  /** Starts a server and lists its tools. Gives the reason if that fails. */
  async visit(backend: Backend): Promise<string | undefined> {
    backend.start(helloFor(backend.config, ABLE_CLIENT));
    await backend.relist("tools");
    const { server, listings } = backend;
    const unlisted = listings.tools.isLoaded ? listings.tools.failure : "did not list its tools in time";
    const reason = server.isReady ? unlisted : (server.failure ?? "did not answer in time");
    return reason && this.guard.scrub(reason);
  }

  /** Runs `look`, and leaves no server behind, not even after Ctrl-C. */
  async during<Result>(look: () => Promise<Result>): Promise<Result> {
    const stop = (): Promise<unknown> => Promise.all(this.catalogue.backends.map(({ server }) => server.stop()));
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => void stop().then(() => process.exit(1)));
    try {
      return await look();
    } finally {
      await stop();
    }
  }
}
