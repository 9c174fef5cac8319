import type { JsonObject } from "../util/json-value.js";
import type { Message, RequestId, Response } from "./message.js";

/** Input that could not be taken as a message. */
export interface Unreadable {
  /** Completes "the message ...", as in "is not JSON". */
  readonly reason: string;
  /** Set when it can be told which request this was, or answered, so that only that one fails. */
  readonly id?: RequestId | undefined;
  readonly isRequest?: boolean;
  /** True if it is not even JSON. */
  readonly isGarbled?: boolean;
  /** The start of the input, unmasked. */
  readonly excerpt: string;
}

/** A question's place among those that a server asks together, in revision 2026-07-28. */
export interface InputSlot {
  readonly key: string;
  readonly roundSize: number;
}

/** Ties a request or a notification to the request that is being answered. JSON-RPC itself cannot say that. */
export interface Relation {
  readonly requestId: RequestId;
  readonly slot?: InputSlot | undefined;
}

export interface Receiver {
  message(message: Message, relation?: Relation): void;
  unreadable(input: Unreadable): void;
  /** Without this, a batch's members are received one by one. */
  batch?(members: readonly (Message | Unreadable)[]): void;
}

export interface TransportEvents extends Receiver {
  /**
   * The server's session expired, and the transport has opened a new one, without subscriptions or a log level.
   * Requests that restore them, if sent before this returns, go ahead of the calls that are waiting.
   */
  renewed?(initializeResult: JsonObject): void;
  /**
   * Called at most once. `reason` completes "the server ...", as in "exited with code 1".
   * `retryAfterMs` is how long the server has asked to be left alone.
   */
  closed(reason: string, retryAfterMs?: number): void;
}

/** One connection that carries JSON-RPC messages. It is not reused after it closes. */
export interface Transport {
  /** Never throws: a transport that cannot deliver a request answers it with an error, or closes. */
  send(message: Message, relation?: Relation): void;
  /** Answers a batch. Only a transport that hands batches over whole has it. */
  sendBatch?(responses: readonly Response[]): void;
  /** Settles when the other side has taken what was sent; undefined if it is keeping up. */
  backlog(): Promise<void> | undefined;
  /** Takes no more input until `ready` settles. */
  pauseUntil(ready: Promise<void>): void;
  close(): Promise<void>;
}

export type Connect = (events: TransportEvents) => Transport;
