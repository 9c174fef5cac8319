import { randomUUID } from "node:crypto";
import { Guard } from "../guard/guard.js";
import { type LiveGuard, POLL_MS } from "../guard/open.js";
import type { Envelope } from "../proxy/modern/envelope.js";
import { GuardProxy, type ProxyOptions } from "../proxy/proxy.js";
import { LIMITS } from "./limits.js";
import { busy } from "./refusal.js";
import type { Responder } from "./responder.js";
import { SessionTransport } from "./session-transport.js";

export interface ServedSessionOptions extends Pick<ProxyOptions, "serverOutput"> {
  readonly maxSessions: number;
  readonly idleMs: number;
}

/** A proxy with servers of its own, and a session of its own in the log. */
export interface ServedSession {
  readonly key: string;
  readonly proxy: GuardProxy;
  /** Absent where the clients keep no session, and share this one. */
  readonly transport: SessionTransport | undefined;
  openRequests: number;
  lastUsed: number;
}

/** Every session of a service. They share one set of rules, and one memory of what was read and allowed. */
export class Sessions {
  readonly #live: LiveGuard;
  readonly #options: ServedSessionOptions;
  readonly #byKey = new Map<string, ServedSession>();
  readonly #ending = new Set<Promise<void>>();
  readonly #pollTimer: NodeJS.Timeout;
  #lastUsed = 0;

  constructor(live: LiveGuard, options: ServedSessionOptions) {
    this.#live = live;
    this.#options = options;
    live.controls.onChange((change) => {
      for (const { proxy } of this.#byKey.values()) proxy.obey(change);
    });
    this.#poll();
    this.#pollTimer = setInterval(() => this.#poll(), POLL_MS);
  }

  get(key: string): ServedSession | undefined {
    return this.#byKey.get(key);
  }

  /** Throws a `Refusal` if there is no room. */
  open(key: string, client: SessionTransport | Envelope): ServedSession {
    if (this.#byKey.size >= this.#options.maxSessions) this.#makeRoom();
    const { guard, controls, session: state } = this.#live;
    const proxy = new GuardProxy({
      ...this.#live,
      guard: new Guard({ controls, session: state, log: guard.log.forSession("unknown", randomUUID()) }),
      // The masked files are shared, so they are watched here, and beyond the end of any one session.
      repairFiles: () => {},
      client: client instanceof SessionTransport ? client.connect : client,
      isRemote: true,
      serverOutput: this.#options.serverOutput,
    });
    const transport = client instanceof SessionTransport ? client : undefined;
    const session = { key, proxy, transport, openRequests: 0, lastUsed: performance.now() };
    this.#byKey.set(key, session);
    return session;
  }

  /** A session is not idle while one of its responses is open. */
  use(session: ServedSession, responder: Responder): void {
    session.openRequests++;
    responder.onClose(() => {
      session.openRequests--;
      session.lastUsed = performance.now();
    });
    this.#lastUsed = performance.now();
  }

  end(key: string): void {
    const session = this.#byKey.get(key);
    if (!session) return;
    this.#byKey.delete(key);
    const ending = session.proxy
      .stop()
      .then(() => session.transport?.close())
      .finally(() => this.#ending.delete(ending));
    this.#ending.add(ending);
  }

  async endAll(): Promise<void> {
    clearInterval(this.#pollTimer);
    this.#live.repairFiles(true);
    for (const key of this.#byKey.keys()) this.end(key);
    await Promise.all(this.#ending);
    this.#live.repairFiles(true);
  }

  #poll(): void {
    const { controls, session, repairFiles } = this.#live;
    controls.poll();
    repairFiles(false);
    for (const { key } of this.#idleFor(this.#options.idleMs)) this.end(key);
    // Some clients open a session for every call, and end none.
    const singleUse = this.#quiet().filter(({ transport }) => transport && transport.toolCalls <= 1);
    for (const { key } of singleUse.slice(LIMITS.singleUseSessions)) this.end(key);
    // A service may run for months. What was allowed "for this run" lasts until the work pauses.
    if (performance.now() - this.#lastUsed > this.#options.idleMs) session.approvals.clear();
  }

  #makeRoom(): void {
    const oldest = this.#quiet().at(-1);
    if (!oldest) throw busy(503, `All ${this.#options.maxSessions} sessions are in use (--max-sessions).`);
    this.end(oldest.key);
  }

  /** The most recently used first. */
  #quiet(): ServedSession[] {
    const idle = this.#idleFor(this.#options.idleMs * LIMITS.quietShare);
    return idle.filter(({ proxy }) => !proxy.isAnswering).sort((a, b) => b.lastUsed - a.lastUsed);
  }

  #idleFor(ms: number): ServedSession[] {
    const before = performance.now() - ms;
    return [...this.#byKey.values()].filter(({ openRequests, lastUsed }) => openRequests === 0 && lastUsed < before);
  }
}
