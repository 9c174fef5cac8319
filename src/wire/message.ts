import { isNumber, isObject, type JsonObject } from "../util/json-value.js";

/** An id too large for a JavaScript number arrives as an `ExactNumber`. */
export type RequestId = string | number | object;

export interface RpcError {
  readonly code: number;
  readonly message: string;
  readonly data?: unknown;
}

/** How a request ended. */
export type Reply = { readonly result: JsonObject } | { readonly error: RpcError };

export interface Notification {
  readonly jsonrpc: "2.0";
  readonly method: string;
  readonly params?: JsonObject | undefined;
}

export interface Request extends Notification {
  readonly id: RequestId;
}

export type Response = { readonly jsonrpc: "2.0"; readonly id: RequestId | null } & Reply;

export type Message = Request | Notification | Response;

/** Where the results of tools, resources and prompts keep their blocks. */
export const BLOCK_LISTS = ["content", "contents", "messages"];

export const ErrorCode = {
  parse: -32700,
  invalidRequest: -32600,
  methodNotFound: -32601,
  invalidParams: -32602,
  internal: -32603,
  /** Ours, from the range that JSON-RPC leaves to implementations. */
  blocked: -32010,
  resourceNotFound: -32002,
  urlElicitationRequired: -32042,
} as const;

export function failure(code: number, message: string): { readonly error: RpcError } {
  return { error: { code, message } };
}

export const METHOD_NOT_FOUND = failure(ErrorCode.methodNotFound, "Method not found");

/** Undefined if `value` is no message. Since revision 2025-11-25 an error may have no id, which means the same as null. */
export function asMessage(value: unknown): Message | undefined {
  const message = isObject(value) && "error" in value && !("method" in value) ? { id: null, ...value } : value;
  return isMessage(message) ? message : undefined;
}

function isMessage(value: unknown): value is Message {
  if (!isObject(value) || value.jsonrpc !== "2.0") return false;
  if (typeof value.method === "string") {
    return (value.params === undefined || isObject(value.params)) && (!("id" in value) || isRequestId(value.id));
  }
  if (!isRequestId(value.id) && value.id !== null) return false;
  return "error" in value
    ? isObject(value.error) && typeof value.error.message === "string" && !("result" in value)
    : isObject(value.result);
}

export function isRequest(message: Message): message is Request {
  return "method" in message && "id" in message;
}

export function isRequestId(value: unknown): value is RequestId {
  return typeof value === "string" || isNumber(value);
}
