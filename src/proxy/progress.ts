import type { Guard } from "../guard/guard.js";
import type { JsonObject } from "../wire/message.js";

/** Inspects one request's progress reports and passes them on in order. */
export class ProgressRelay {
  /** Awaited before the reply is sent, which must not overtake them. */
  delivered: Promise<void> = Promise.resolve();
  readonly pass: (params: JsonObject) => void;

  constructor(guard: Guard, server: string, send: (params: JsonObject) => void) {
    this.pass = (params) => {
      this.delivered = this.delivered.then(async () => {
        const verdict = await guard.checkNotification({ server, method: "notifications/progress" }, params);
        if (verdict.allowed) send(verdict.message);
      });
    };
  }
}
