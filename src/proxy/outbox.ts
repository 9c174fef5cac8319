import type { Guard } from "../guard/guard.js";
import type { JsonObject } from "../util/json-value.js";

/** Inspects one server's notifications, and passes them on in the order that they came. */
export class Outbox {
  /** Set while some are on their way. A reply waits for it, so as not to overtake them. */
  pending: Promise<void> | undefined;
  readonly #guard: Guard;
  readonly #server: string;

  constructor(guard: Guard, server: string) {
    this.#guard = guard;
    this.#server = server;
  }

  post(method: string, params: JsonObject, send: (params: JsonObject) => void): void {
    const delivered = Promise.resolve(this.pending).then(async () => {
      const verdict = await this.#guard.checkNotification({ server: this.#server, method }, params);
      if (verdict.allowed) send(verdict.message);
      if (this.pending === delivered) this.pending = undefined;
    });
    this.pending = delivered;
  }
}
