import { isNumber, isObject, type JsonObject } from "../util/json-value.js";
import { Cancellation } from "./cancellation.js";
import {
  ErrorCode,
  failure,
  isRequest,
  type Message,
  type Reply,
  type Request,
  type RequestId,
  type Response,
} from "./message.js";
import type { Connect, InputSlot, Relation, Transport, TransportEvents, Unreadable } from "./transport.js";

/** A way to reach the other side. */
export interface Sender {
  request(method: string, params: JsonObject | undefined, options?: RequestOptions): Promise<Reply>;
  notify(method: string, params?: JsonObject): void;
}

/** A request from the other side that has not been answered yet. */
export interface Incoming {
  readonly id: RequestId;
  readonly method: string;
  readonly params: JsonObject;
  readonly cancellation: Cancellation;
  /** Reports progress under the sender's own token. Absent if the sender asked for none. */
  readonly progress: ((params: JsonObject) => void) | undefined;
  /** For what is asked and said in the course of this request. */
  readonly sender: Sender;
  /** The `cause` of our own request that this one is about, if the transport can tell. */
  readonly cause?: Incoming | undefined;
  readonly slot?: InputSlot | undefined;
}

export interface RequestOptions {
  /** The request, from a third party, for which this one is made. */
  readonly cause?: Incoming;
  readonly slot?: InputSlot | undefined;
  readonly cancellation?: Cancellation;
  readonly onProgress?: ((params: JsonObject) => void) | undefined;
}

export interface PeerHandlers extends Pick<TransportEvents, "renewed"> {
  /** Begins a sentence about the other side, as in `The client` or `Server "fs"`. */
  readonly name: string;
  request(request: Incoming): Promise<Reply> | Reply;
  notification?(method: string, params: JsonObject): void;
  /** Input that belongs to no request. */
  noise?(input: Unreadable): void;
  closed?: TransportEvents["closed"];
  /** Whether the revision that was agreed has batches. Without this, their members are taken one by one. */
  takesBatches?(): boolean;
  /** Masks secrets in the reason for a cancellation before it is sent. Without this, no reason is sent. */
  screen?(reason: string): string;
  /** The other side is reading too slowly. `drained` settles when it has caught up. */
  congested?(drained: Promise<void>): void;
}

interface Outgoing extends RequestOptions {
  settle(reply: Reply): void;
}

/**
 * One end of a JSON-RPC conversation. It mints its own ids and progress tokens, so the other side can
 * answer, cancel or report on only what passed between these two. It sets no timeouts.
 */
export class Peer {
  readonly transport: Transport;
  readonly #handlers: PeerHandlers;
  readonly #outgoing = new Map<unknown, Outgoing>();
  readonly #incoming = new Map<unknown, Cancellation>();
  #nextId = 0;
  #closedReply: Reply | undefined;

  constructor(connect: Connect, handlers: PeerHandlers) {
    this.#handlers = handlers;
    this.transport = connect({
      message: (message, relation) => this.#receive(message, relation),
      unreadable: (input) => this.#receiveUnreadable(input),
      batch: handlers.takesBatches && ((members) => void this.#receiveBatch(members)),
      renewed: handlers.renewed,
      closed: (reason, retryAfterMs) => this.#close(reason, retryAfterMs),
    });
  }

  get isAnswering(): boolean {
    return this.#incoming.size > 0;
  }

  /** Never rejects: a cancelled request or a closed connection gives an error reply. */
  request(
    method: string,
    params: JsonObject | undefined,
    options: RequestOptions = {},
    relation?: Relation,
  ): Promise<Reply> {
    const { cancellation, onProgress, cause } = options;
    if (this.#closedReply) return Promise.resolve(this.#closedReply);
    if (cancellation?.reason !== undefined) return Promise.resolve(CANCELLED);
    // Starts at 1, because some peers take an id of 0 for none and then ignore its cancellation.
    const id = ++this.#nextId;
    return new Promise((settle) => {
      this.#outgoing.set(id, { settle, onProgress, cause });
      const withToken = onProgress
        ? { ...params, _meta: { ...(params?._meta as JsonObject), progressToken: id } }
        : params;
      this.#send({ jsonrpc: "2.0", id, method, params: withToken }, relation);
      cancellation?.onCancel((reason) => {
        if (!this.#settle(id, CANCELLED)) return;
        const cancelled = { requestId: id, reason: this.#handlers.screen?.(reason) || undefined };
        this.notify("notifications/cancelled", cancelled, relation);
      });
    });
  }

  notify(method: string, params?: JsonObject, relation?: Relation): void {
    this.#send({ jsonrpc: "2.0", method, params }, relation);
  }

  #send(message: Message, relation?: Relation): void {
    this.transport.send(message, relation);
    this.#reportBacklog();
  }

  #reportBacklog(): void {
    const backlog = this.#handlers.congested && this.transport.backlog();
    if (backlog) this.#handlers.congested?.(backlog);
  }

  #receive(message: Message, relation?: Relation): void {
    if (!("method" in message)) {
      this.#settle(message.id, "error" in message ? { error: message.error } : { result: message.result });
      return;
    }
    const params = message.params ?? {};
    if ("id" in message) void this.#answer(message, (response) => this.#send(response), relation);
    else if (message.method === "notifications/progress") {
      this.#outgoing.get(keyOf(params.progressToken))?.onProgress?.(params);
    } else if (message.method === "notifications/cancelled") {
      this.#incoming.get(keyOf(params.requestId))?.cancel(typeof params.reason === "string" ? params.reason : "");
    } else this.#handlers.notification?.(message.method, params);
  }

  /** Each member is handled as if it had come alone. The responses go back together. */
  async #receiveBatch(members: readonly (Message | Unreadable)[]): Promise<void> {
    if (!this.#handlers.takesBatches?.()) {
      this.#handlers.noise?.({ reason: "is a batch, which only revision 2025-03-26 has", excerpt: "" });
      return;
    }
    const responses: Response[] = [];
    const answering: Promise<void>[] = [];
    for (const member of members) {
      if ("jsonrpc" in member) {
        if (isRequest(member)) answering.push(this.#answer(member, (response) => responses.push(response)));
        else this.#receive(member);
      } else if (member.isRequest === false) this.#receiveUnreadable(member);
      else responses.push(invalidRequest(member));
    }
    await Promise.all(answering);
    if (responses.length > 0) this.transport.sendBatch?.(responses);
    this.#reportBacklog();
  }

  async #answer(
    { id, method, params = {} }: Request,
    respond: (response: Response) => void,
    relation?: Relation,
  ): Promise<void> {
    const cancellation = new Cancellation();
    const sender = this.#senderFor(id);
    const cause = relation && this.#outgoing.get(keyOf(relation.requestId))?.cause;
    const progressToken = isObject(params._meta) ? params._meta.progressToken : undefined;
    const progress =
      progressToken === undefined
        ? undefined
        : (update: JsonObject) => sender.notify("notifications/progress", { ...update, progressToken });
    let reply: Reply;
    this.#incoming.set(keyOf(id), cancellation);
    try {
      reply = await this.#handlers.request({
        id,
        method,
        params,
        cancellation,
        progress,
        sender,
        cause,
        slot: relation?.slot,
      });
    } catch (error) {
      reply = failure(ErrorCode.internal, (error as Error).message);
    }
    this.#incoming.delete(keyOf(id));
    if (cancellation.reason === undefined) respond({ jsonrpc: "2.0", id, ...reply });
  }

  #senderFor(requestId: RequestId): Sender {
    return {
      request: (method, params, options) => this.request(method, params, options, { requestId, slot: options?.slot }),
      notify: (method, params) => this.notify(method, params, { requestId }),
    };
  }

  #receiveUnreadable(input: Unreadable): void {
    const { id, isRequest, reason } = input;
    if (id !== undefined && isRequest) {
      this.#send(invalidRequest(input));
    } else if (!this.#settle(id, failure(ErrorCode.internal, `${this.#handlers.name} sent a reply that ${reason}.`))) {
      this.#handlers.noise?.(input);
    }
  }

  #settle(id: RequestId | null | undefined, reply: Reply): boolean {
    const key = keyOf(id);
    this.#outgoing.get(key)?.settle(reply);
    return this.#outgoing.delete(key);
  }

  #close(reason: string, retryAfterMs?: number): void {
    const reply = failure(ErrorCode.internal, `No answer: ${this.#handlers.name} ${reason}`);
    this.#closedReply = reply;
    for (const id of this.#outgoing.keys()) this.#settle(id as RequestId, reply);
    for (const cancellation of this.#incoming.values()) cancellation.cancel("The connection closed.");
    this.#handlers.closed?.(reason, retryAfterMs);
  }
}

const CANCELLED: Reply = failure(ErrorCode.internal, "The request was cancelled.");

function invalidRequest({ id, reason }: Unreadable): Response {
  return { jsonrpc: "2.0", id: id ?? null, ...failure(ErrorCode.invalidRequest, `The request ${reason}.`) };
}

/** Exact numbers are objects, which a Map would tell apart by identity. */
export function keyOf(id: unknown): unknown {
  if (!isNumber(id)) return id;
  return Number.isSafeInteger(id.valueOf()) ? id.valueOf() : `\0${id}`;
}
