import { isObject, type JsonObject } from "../../util/json-value.js";
import { Cancellation } from "../../wire/cancellation.js";
import type { Message, Reply, Request } from "../../wire/message.js";
import { MirroredHeaders } from "../modern/headers.js";
import { changeNotifications } from "../modern/lists.js";
import type { Channel } from "./channel.js";
import { isRequest } from "./exchange.js";
import { RemoteFailure } from "./failure.js";
import type { Link } from "./link.js";
import { Session } from "./session.js";

const GOODBYE_MS = 1000;

/** Streamable HTTP. An expired session is replaced here, so that the call which found it expired still succeeds. */
export class StreamableChannel implements Channel {
  readonly #link: Link;
  readonly #onLost: (error: unknown) => void;
  readonly #onRenewal: () => void;
  readonly #lifetime = new Cancellation();
  /** The requests that made the session what it is: the handshake, the log level and the subscriptions. */
  readonly #setup = new Map<string, Request>();
  #session: Session;
  /** Gives the session once it is ready for requests. */
  #ready: Promise<Session>;
  /** Set once the server has turned out to speak only revision 2026-07-28. */
  #mirror: MirroredHeaders | undefined;

  constructor(link: Link, onLost: (error: unknown) => void, onRenewal: () => void) {
    this.#link = link;
    this.#onLost = onLost;
    this.#onRenewal = onRenewal;
    this.#session = new Session(link);
    this.#ready = Promise.resolve(this.#session);
  }

  async post(message: Message, cancellation: Cancellation): Promise<Reply | undefined> {
    if (!isRequest(message)) return this.#postOneWay(message, cancellation);
    if (message.method === "server/discover") this.#mirror = new MirroredHeaders();
    if (this.#mirror) {
      const reply = await this.#session.post(message, cancellation, this.#mirror.headersFor(message));
      return reply && this.#mirror.learn(message, reply);
    }
    const reply = await (message.method === "initialize"
      ? this.#session.initialize(message, cancellation)
      : this.#request(message, cancellation));
    if (reply && "result" in reply) this.#remember(message);
    return reply;
  }

  async close(): Promise<void> {
    this.#lifetime.cancel("closed");
    this.#session.stopListening();
    await this.#session.terminate(AbortSignal.timeout(GOODBYE_MS));
  }

  async #postOneWay(message: Message, cancellation: Cancellation): Promise<undefined> {
    // The new revision has no such messages over HTTP: a request is cancelled by closing its stream.
    if (this.#mirror) return;
    const session = this.#session;
    try {
      await session.post(message, cancellation);
    } finally {
      const startsSession = "method" in message && message.method === "notifications/initialized";
      if (startsSession && this.#lifetime.reason === undefined) {
        session.listen(() => this.#renew(session, { announce: true }));
      }
    }
  }

  async #request(request: Request, cancellation: Cancellation): Promise<Reply | undefined> {
    const session = await this.#ready;
    try {
      return await session.post(request, cancellation);
    } catch (error) {
      if (!session.hasExpired(error, request.id)) throw error;
      // Announcing a change brings another listing, so a list that is always refused would renew without end.
      this.#renew(session, { announce: !request.method.endsWith("/list") });
      return (await this.#ready).post(request, cancellation);
    }
  }

  #remember(request: Request): void {
    const { method, params } = request;
    if (method === "initialize" || method === "logging/setLevel") this.#setup.set(method, request);
    else if (method === "resources/subscribe") this.#setup.set(`uri ${params?.uri}`, request);
    else if (method === "resources/unsubscribe") this.#setup.delete(`uri ${params?.uri}`);
  }

  #renew(expired: Session, { announce }: { announce: boolean }): void {
    if (expired !== this.#session || this.#lifetime.reason !== undefined) return;
    expired.stopListening();
    this.#onRenewal();
    const session = new Session(this.#link);
    this.#session = session;
    this.#ready = this.#repeatSetup(session)
      .then((capabilities) => announce && this.#announceChanges(capabilities))
      .catch(this.#onLost)
      .then(() => session);
  }

  /** Gives the server's capabilities. */
  async #repeatSetup(session: Session): Promise<JsonObject> {
    const [initialize, ...settings] = this.#setup.values();
    const reply = await session.initialize(initialize as Request, this.#lifetime);
    if (reply === undefined || "error" in reply) throw new RemoteFailure("ended the session and refused a new one");
    await this.#postOneWay({ jsonrpc: "2.0", method: "notifications/initialized" }, this.#lifetime);
    for (const request of settings) await session.post(request, this.#lifetime);
    return isObject(reply.result.capabilities) ? reply.result.capabilities : {};
  }

  /** A session often ends because the server was deployed anew. */
  #announceChanges(capabilities: JsonObject): void {
    for (const method of changeNotifications(capabilities)) this.#link.receiver.message({ jsonrpc: "2.0", method });
  }
}
