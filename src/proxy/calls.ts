import { METHODS_WITH_ROUNDS } from "../servers/modern/revision.js";
import type { Reply } from "../wire/message.js";
import type { Incoming } from "../wire/peer.js";
import type { Backend } from "./backend.js";

/** Before revision 2026-07-28 a server does not say which call a question or a log message is about. This guesses. */
export class CallsUnderWay {
  readonly #byBackend = new Map<Backend, Set<Incoming>>();

  async during(backend: Backend, call: Incoming, carry: () => Promise<Reply>): Promise<Reply> {
    if (!METHODS_WITH_ROUNDS.includes(call.method)) return carry();
    const calls = this.#byBackend.get(backend) ?? new Set();
    this.#byBackend.set(backend, calls.add(call));
    try {
      return await carry();
    } finally {
      calls.delete(call);
    }
  }

  likelyCause(backend: Backend): Incoming | undefined {
    return [...(this.#byBackend.get(backend) ?? [])].at(-1);
  }
}
