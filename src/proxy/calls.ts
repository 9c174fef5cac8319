import { METHODS_WITH_ROUNDS } from "../servers/modern/revision.js";
import { getOrMake } from "../util/lazy.js";
import type { Reply } from "../wire/message.js";
import type { Incoming } from "../wire/peer.js";
import type { Backend } from "./backend.js";
import { RunningCall } from "./modern/running-call.js";

/** A server may go on with a call for a moment after it was cancelled. */
const AFTERMATH_MS = 5000;

/** Before revision 2026-07-28 a server does not say which call a question or a log message is about. This tells. */
export class CallsUnderWay {
  readonly #byBackend = new Map<Backend, Set<Incoming>>();
  readonly #isShared: boolean;

  /** `isShared` if the calls may come from different clients. */
  constructor(isShared: boolean) {
    this.#isShared = isShared;
  }

  async during(backend: Backend, call: Incoming, carry: () => Promise<Reply>): Promise<Reply> {
    if (!METHODS_WITH_ROUNDS.includes(call.method)) return carry();
    const calls = getOrMake(this.#byBackend, backend, () => new Set()).add(call);
    try {
      return await carry();
    } finally {
      const mayGoOn = this.#isShared && call.cancellation.reason !== undefined;
      if (mayGoOn) setTimeout(() => calls.delete(call), AFTERMATH_MS).unref();
      else calls.delete(call);
    }
  }

  /** Any call leads to a sole client. Among several clients a wrong guess would tell one another's business. */
  causeAt(backend: Backend): Incoming | undefined {
    const calls = [...(this.#byBackend.get(backend) ?? [])];
    const working = calls.filter(({ sender }) => !(sender instanceof RunningCall && sender.isWaitingForAnswers));
    const candidates = working.length > 0 ? working : calls;
    return this.#isShared && candidates.length > 1 ? undefined : candidates.at(-1);
  }
}
