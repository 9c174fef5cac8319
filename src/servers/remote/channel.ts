import type { Cancellation } from "../../wire/cancellation.js";
import type { Message, Reply } from "../../wire/message.js";

/** One of MCP's two ways to carry messages over HTTP. */
export interface Channel {
  /** Gives the reply if it comes in the same HTTP exchange. Rejects if this message, and only this one, has failed. */
  post(message: Message, cancellation: Cancellation): Promise<Reply | undefined>;
  close(): Promise<void>;
}
