import { METHODS_WITH_ROUNDS, MODERN_VERSION } from "../../servers/modern/revision.js";
import type { JsonObject } from "../../util/json-value.js";
import { Cancellation } from "../../wire/cancellation.js";
import { ErrorCode, failure, METHOD_NOT_FOUND, type Reply } from "../../wire/message.js";
import type { Incoming, Sender } from "../../wire/peer.js";
import { CAPABILITIES } from "../handshake.js";
import { type Envelope, LOG_LEVELS, withoutEnvelope } from "./envelope.js";
import { Listeners } from "./listeners.js";
import { toModernReply } from "./replies.js";
import { Rounds } from "./rounds.js";

/** How much longer than the guard's own question a call waits for its retry. */
const PATIENCE_MS = 600_000;
const REMOVED = ["initialize", "ping", "logging/setLevel", "resources/subscribe", "resources/unsubscribe"];
const CANNOT_ASK = failure(
  ErrorCode.internal,
  `A client of revision ${MODERN_VERSION} can be asked only during a call, and Agent Guard cannot tell which call this is about.`,
);

/** The proxy, which speaks the earlier revisions. */
export interface AdaptedProxy {
  request(request: Incoming): Promise<Reply> | Reply;
  instructions(): Promise<string | undefined>;
  askTimeoutMs(): number;
}

/** Makes a client of revision 2026-07-28 look like any other. As a `Sender`, it is that client outside any call. */
export class ModernAdapter implements Sender {
  readonly #proxy: AdaptedProxy;
  readonly #rounds: Rounds;
  readonly #listeners: Listeners;
  #instructions: Promise<string | undefined> | undefined;
  /** Servers have one level, so they are given the lowest that any request has named. */
  #logLevel = LOG_LEVELS.length;
  #underWay = 0;

  constructor(proxy: AdaptedProxy) {
    this.#proxy = proxy;
    this.#rounds = new Rounds(this.#forward, () => proxy.askTimeoutMs() + PATIENCE_MS);
    this.#listeners = new Listeners(this.#askProxy);
  }

  get isAnswering(): boolean {
    return this.#underWay > 0;
  }

  async answer(request: Incoming, envelope: Envelope): Promise<Reply> {
    const { method } = request;
    if (REMOVED.includes(method)) return METHOD_NOT_FOUND;
    const level = LOG_LEVELS.indexOf(envelope.logLevel);
    if (level !== -1 && level < this.#logLevel) {
      this.#logLevel = level;
      void this.#askProxy("logging/setLevel", { level: envelope.logLevel }, request);
    }
    if (METHODS_WITH_ROUNDS.includes(method)) return this.#rounds.take(request, envelope);
    return toModernReply(method, await this.#answerAtOnce(request));
  }

  async request(): Promise<Reply> {
    return CANNOT_ASK;
  }

  notify(method: string, params?: JsonObject): void {
    this.#listeners.publish(method, params);
  }

  endListening(): void {
    this.#listeners.endAll();
  }

  async #answerAtOnce(request: Incoming): Promise<Reply> {
    if (request.method === "subscriptions/listen") return this.#listeners.listen(request);
    if (request.method === "server/discover") {
      this.#instructions = this.#proxy.instructions();
      const instructions = await this.#instructions;
      return { result: { supportedVersions: [MODERN_VERSION], capabilities: CAPABILITIES, instructions } };
    }
    // Discovery may have gone to another process, and some instructions are listed as tools.
    if (request.method === "tools/list") {
      this.#instructions ??= this.#proxy.instructions();
      await this.#instructions;
    }
    return this.#forward({ ...request, params: withoutEnvelope(request.params), sender: this });
  }

  /** Makes a request that the client's own stands for. */
  readonly #askProxy = (method: string, params: JsonObject, { id }: Incoming): Promise<Reply> =>
    this.#forward({ id, method, params, cancellation: new Cancellation(), progress: undefined, sender: this });

  readonly #forward = async (request: Incoming): Promise<Reply> => {
    this.#underWay++;
    try {
      return await this.#proxy.request(request);
    } catch (error) {
      return failure(ErrorCode.internal, (error as Error).message);
    } finally {
      this.#underWay--;
    }
  };
}
