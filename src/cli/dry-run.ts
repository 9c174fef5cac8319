import { LiveConfig } from "../config/live.js";
import type { Guard } from "../guard/guard.js";
import { openGuard } from "../guard/open.js";
import { ToolPinning } from "../guard/pinning.js";
import type { Backend } from "../proxy/backend.js";
import { Catalogue } from "../proxy/catalogue.js";
import { initializeParamsFor } from "../proxy/handshake.js";
import { METHOD_NOT_FOUND } from "../wire/message.js";
import { assertUsable } from "./layers.js";

/** Some servers list certain tools only to a client that can do these. */
const ABLE_CLIENT = { capabilities: { sampling: {}, elicitation: { form: {}, url: {} } } };

const ignore = (): void => {};

/** The guard and the servers of `run`, for a look that calls no tool and writes no log or pin. */
export class DryRun {
  readonly guard: Guard;
  readonly catalogue: Catalogue;

  /** Throws if any layer has mistakes. */
  constructor(config: LiveConfig | string) {
    const live = typeof config === "string" ? new LiveConfig(config) : config;
    const { guard, controls } = openGuard(live, { stderr: ignore });
    assertUsable(controls.layers);
    controls.poll();
    this.guard = guard;
    this.catalogue = new Catalogue(guard, new ToolPinning(guard, ignore), {
      request: async (_backend, { method }) => (method === "ping" ? { result: {} } : METHOD_NOT_FOUND),
      ready: ignore,
      notification: ignore,
      stderr: ignore,
      changed: ignore,
    });
  }

  /** Starts a server and lists its tools. Gives the reason if that fails. */
  async start(backend: Backend): Promise<string | undefined> {
    backend.start(initializeParamsFor(backend.config, ABLE_CLIENT));
    await backend.relist("tools");
    const { server, listings } = backend;
    const unlisted = listings.tools.isLoaded ? listings.tools.failure : "did not list its tools in time";
    const reason = server.isReady ? unlisted : (server.failure ?? "did not answer in time");
    return reason && this.guard.scrub(reason);
  }

  /** Runs `look`, and leaves no server behind, not even after Ctrl-C. */
  async during<Result>(look: () => Promise<Result>): Promise<Result> {
    const stop = (): Promise<unknown> => Promise.all(this.catalogue.backends.map(({ server }) => server.stop()));
    const interrupt = (): void => void stop().then(() => process.exit(1));
    process.on("SIGINT", interrupt).on("SIGTERM", interrupt);
    try {
      return await look();
    } finally {
      await stop();
      process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
    }
  }
}
