import type { Cancellation } from "../../wire/cancellation.js";
import type { Message, Reply, Request, RequestId } from "../../wire/message.js";
import type { HttpHeaders } from "./http.js";

/** One session with a server, in either of MCP's two ways to carry messages over HTTP. */
export interface HttpSession {
  initialize(request: Request, cancellation: Cancellation): Promise<Reply | undefined>;
  /** Gives a request's reply. Rejects if this message, and only this one, has failed. */
  post(message: Message, cancellation: Cancellation, headers?: HttpHeaders): Promise<Reply | undefined>;
  /** Whether a message failed without running, because the server no longer knows this session. */
  hasExpired(error: unknown, requestId?: RequestId): boolean;
  /** After the handshake: opens the stream for the server's own messages, where that is a step of its own. */
  listen?(onExpiry: () => void): Promise<void>;
  stopListening(): void;
  /** Tells the server that it can forget the session, where there is a way to. */
  terminate?(signal: AbortSignal): Promise<void>;
}
