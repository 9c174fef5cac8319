import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { Cancellation } from "../../wire/cancellation.js";
import { ErrorCode, failure, type Reply } from "../../wire/message.js";
import type { Incoming } from "../../wire/peer.js";
import type { Backend } from "../backend.js";

const METHOD = "roots/list";
/** A server does not say when it has taken up new roots, and a call that came sooner would meet the old ones. */
const TAKING_UP_MS = 250;

/**
 * The roots of one older server, which asks for them outside any call and then expects to be told of changes.
 * Revision 2026-07-28 has a way for neither. So the client is asked ahead of each call, and the server hears what is new.
 */
export class StandingRoots {
  readonly #backend: Backend;
  readonly #waiting = new Set<(reply: Reply) => void>();
  #known: Reply | undefined;
  #takenUp: Promise<void> | undefined;

  constructor(backend: Backend) {
    this.#backend = backend;
  }

  /** Answers the server. `call` is one that it is working on, if there is any. */
  async give(cancellation: Cancellation, call: Incoming | undefined): Promise<Reply> {
    if (this.#known) return this.#known;
    if (call) return call.sender.request(METHOD, undefined, { cancellation });
    return new Promise((settle) => {
      this.#waiting.add(settle);
      cancellation.onCancel(() => {
        this.#waiting.delete(settle);
        settle(failure(ErrorCode.internal, "The request was cancelled."));
      });
    });
  }

  async refresh({ sender, cancellation }: Incoming): Promise<void> {
    const reply = await sender.request(METHOD, undefined, { cancellation });
    if ("result" in reply && !isDeepStrictEqual(reply, this.#known)) {
      this.#known = reply;
      if (this.#waiting.size === 0) this.#backend.server.notify("notifications/roots/list_changed");
      for (const settle of this.#waiting) settle(reply);
      this.#waiting.clear();
      this.#takenUp = sleep(TAKING_UP_MS);
    }
    await this.#takenUp;
  }
}
