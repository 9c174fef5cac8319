import type { OutgoingHttpHeaders } from "node:http";
import { ErrorCode } from "../wire/message.js";

/** Why an HTTP request is not taken. Its text goes to the client as a JSON-RPC error. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly headers: OutgoingHttpHeaders = {},
    readonly code: number = ErrorCode.invalidRequest,
  ) {
    super(message);
  }
}

/** For a limit that will have room again. */
export function busy(status: 429 | 503, message: string): Refusal {
  return new Refusal(status, message, { "retry-after": "5" });
}
