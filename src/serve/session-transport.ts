import {
  ErrorCode,
  failure,
  isRequest,
  type Message,
  type Notification,
  type Request,
  type Response,
} from "../wire/message.js";
import { keyOf } from "../wire/peer.js";
import type { Connect, Relation, Transport, TransportEvents } from "../wire/transport.js";
import type { Posted } from "./bodies.js";
import { LIMITS } from "./limits.js";
import { busy, Refusal } from "./refusal.js";
import type { Responder } from "./responder.js";

/** A POST whose requests are not all answered yet. */
interface Post {
  readonly responder: Responder;
  readonly isBatch: boolean;
  readonly responses: Response[];
  unanswered: number;
}

/** One session of Streamable HTTP, as revisions 2025-03-26 to 2025-11-25 have it. Streams cannot be resumed. */
export class SessionTransport implements Transport {
  toolCalls = 0;
  #events!: TransportEvents;
  /** By the ids of their requests. One stays though its client hangs up, which in these revisions cancels nothing. */
  readonly #posts = new Map<unknown, Post>();
  /** The stream that the client opened with GET. */
  #listener: Responder | undefined;
  /** What found no stream. Servers ask for roots before a client has had time to open one. */
  #held: (Request | Notification)[] = [];
  #takesBatches = false;

  readonly connect: Connect = (events) => {
    this.#events = events;
    return this;
  };

  /** Throws a `Refusal`. */
  post(posted: Posted, responder: Responder): void {
    const isBatch = Array.isArray(posted);
    if (isBatch && !this.#takesBatches) throw new Refusal(400, "Only revision 2025-03-26 has batches.");
    const messages = isBatch ? posted : [posted];
    const requests = messages.filter(isRequest);
    if (requests.length === 0) responder.end(undefined, 202);
    else this.#await(requests, { responder, isBatch, responses: [], unanswered: requests.length });
    for (const message of messages) {
      const { method, params } = message as Partial<Notification>;
      if (method === "initialize") this.#takesBatches = params?.protocolVersion === "2025-03-26";
      if (method === "tools/call") this.toolCalls++;
      this.#events.message(message);
      if (method === "notifications/cancelled") this.#settle(params?.requestId);
    }
  }

  /** A new stream replaces the old, whose client may be gone without our knowing. */
  listen(responder: Responder): void {
    if (!responder.canStream) throw new Refusal(406, "GET gives text/event-stream.");
    this.#listener?.end();
    this.#listener = responder;
    responder.openStream();
    for (const message of this.#held.splice(0)) responder.send(message);
  }

  send(message: Message, relation?: Relation): void {
    if ("method" in message) this.#push(message, relation);
    else this.#settle(message.id, message);
  }

  backlog(): undefined {}

  pauseUntil(): void {}

  async close(): Promise<void> {
    const ended = failure(ErrorCode.internal, "The session has ended.");
    for (const { responder } of this.#posts.values()) responder.end({ jsonrpc: "2.0", id: null, ...ended }, 404);
    this.#listener?.end();
    this.#events.closed("has ended its session");
  }

  #push(message: Request | Notification, relation: Relation | undefined): void {
    const related = relation && this.#posts.get(keyOf(relation.requestId));
    // A client need not listen, and a question has to reach it all the same.
    const others = isRequest(message) ? [...this.#posts.values()].map(({ responder }) => responder) : [];
    const responder = [related?.responder, this.#listener, ...others].find((one) => one?.canStream);
    if (responder) responder.send(message);
    else if (message.method !== "notifications/progress") this.#hold(message);
  }

  #await(requests: readonly Request[], post: Post): void {
    const keys = new Set(requests.map(({ id }) => keyOf(id)));
    if (keys.size < requests.length || [...keys].some((key) => this.#posts.has(key))) {
      throw new Refusal(400, "Another request of this session has the same id.");
    }
    if (this.#posts.size + keys.size > LIMITS.requestsOfSession) {
      throw busy(429, `A session may have ${LIMITS.requestsOfSession} requests under way.`);
    }
    for (const key of keys) this.#posts.set(key, post);
    if (this.#held.length === 0 || !post.responder.canStream) return;
    for (const question of this.#held.filter(isRequest)) post.responder.send(question);
    this.#held = this.#held.filter((message) => !isRequest(message));
  }

  /** A request that was cancelled gets no response. */
  #settle(id: unknown, response?: Response): void {
    const post = this.#posts.get(keyOf(id));
    if (!post) return;
    this.#posts.delete(keyOf(id));
    if (response) post.responses.push(response);
    if (--post.unanswered > 0) return;
    const { responder, isBatch, responses } = post;
    if (responses.length === 0) responder.end(undefined, 202);
    else responder.end(isBatch ? responses : responses[0]);
  }

  #hold(message: Request | Notification): void {
    this.#held.push(message);
    const dropped = this.#held.length > LIMITS.heldMessages ? this.#held.shift() : undefined;
    if (!dropped || !isRequest(dropped)) return;
    const reply = failure(ErrorCode.internal, "The client has no stream open on which it could be asked.");
    this.#events.message({ jsonrpc: "2.0", id: dropped.id, ...reply });
  }
}
