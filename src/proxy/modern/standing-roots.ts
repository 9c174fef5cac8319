import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { Cancellation } from "../../wire/cancellation.js";
import { ErrorCode, failure, type Reply } from "../../wire/message.js";
import type { Incoming } from "../../wire/peer.js";
import type { Backend } from "../backend.js";

const METHOD = "roots/list";
/** A server whose list takes this long may be waiting for its roots, and no call can come before it is listed. */
const STUCK_MS = 1000;
const NO_ROOTS: Reply = { result: { roots: [] } };
/** A server does not say when it has taken up new roots, and a call that came sooner would meet the old ones. */
const TAKING_UP_MS = 250;

/** A server that has asked. */
interface Asker {
  readonly waiting: Set<(reply: Reply) => void>;
  known?: Reply;
  takenUp?: Promise<void>;
}

/**
 * The roots of older servers, which ask for them outside any call and then expect to be told of changes. Revision
 * 2026-07-28 has a way for neither. So the client is asked ahead of each call, and the servers hear what is new.
 */
export class StandingRoots {
  readonly #askers = new Map<Backend, Asker>();

  /** Answers a server. `call` is one that it is working on, if there is any. */
  async give(backend: Backend, cancellation: Cancellation, call: Incoming | undefined): Promise<Reply> {
    const asker = this.#askers.get(backend) ?? { waiting: new Set() };
    this.#askers.set(backend, asker);
    if (asker.known) return asker.known;
    if (call) return call.sender.request(METHOD, undefined, { cancellation });
    return new Promise((resolve) => {
      const settle = (reply: Reply): void => {
        asker.waiting.delete(settle);
        clearInterval(watch);
        resolve(reply);
      };
      const watch = setInterval(() => isStuck(backend) && settle(NO_ROOTS), STUCK_MS / 4).unref();
      asker.waiting.add(settle);
      cancellation.onCancel(() => settle(failure(ErrorCode.internal, "The request was cancelled.")));
    });
  }

  /** Gives nothing to wait for, unless the call's server wants roots, or another has yet to get any. */
  refresh(backend: Backend, call: Incoming): Promise<void> | undefined {
    const isWanted = this.#askers.has(backend) || [...this.#askers.values()].some(({ known }) => !known);
    return isWanted ? this.#ask(call).then(() => this.#askers.get(backend)?.takenUp) : undefined;
  }

  async #ask({ sender, cancellation }: Incoming): Promise<void> {
    const reply = await sender.request(METHOD, undefined, { cancellation });
    if ("error" in reply) return;
    for (const [{ server }, asker] of this.#askers) {
      if (isDeepStrictEqual(reply, asker.known)) continue;
      asker.known = reply;
      if (asker.waiting.size === 0) server.notify("notifications/roots/list_changed");
      for (const settle of asker.waiting) settle(reply);
      asker.takenUp = sleep(TAKING_UP_MS);
    }
  }
}

function isStuck({ listings }: Backend): boolean {
  return Object.values(listings).some(({ update }) => update && performance.now() - update.since > STUCK_MS);
}
