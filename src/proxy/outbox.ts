import type { Guard } from "../guard/guard.js";
import { newCallId } from "../guard/message.js";
import type { JsonObject } from "../util/json-value.js";
import { MCP_LAYOUT } from "./layout.js";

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
      const call = { id: newCallId(), server: this.#server, method };
      const verdict = await this.#guard.judge({ kind: "notification", call, body: params, layout: MCP_LAYOUT });
      if (verdict.allowed) send(verdict.body);
      if (this.pending === delivered) this.pending = undefined;
    });
    this.pending = delivered;
  }
}
