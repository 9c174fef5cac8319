import { type IncomingMessage, STATUS_CODES } from "node:http";
import { errorCode } from "../../util/errors.js";
import { ErrorCode, type RequestId, type RpcError } from "../../wire/message.js";
import type { Endpoint } from "./endpoint.js";
import { parseRetryAfter } from "./retry.js";

/** Why a message was not delivered or not answered. `message` completes "the server ...". */
export class RemoteFailure extends Error {
  constructor(
    reason: string,
    /** How long the server has asked to be left alone. */
    readonly retryAfterMs?: number,
  ) {
    super(reason);
  }
}

export const CUT_SHORT = "closed the connection before it answered";

/** A response with an error status. */
export class HttpError extends RemoteFailure {
  constructor(
    reason: string,
    readonly status: number,
    readonly body: ErrorBody,
    retryAfterMs?: number,
  ) {
    super(reason, retryAfterMs);
  }
}

export interface ErrorBody {
  readonly text: string;
  /** Set if the body is a JSON-RPC error, whose `id` then says what it answers. */
  readonly error?: RpcError;
  readonly id?: unknown;
}

/** These say something about the user's access, so the server's own wording is not enough. */
export const ACCESS_STATUSES = [401, 403, 429];

const TLS_CODE = /CERT|SSL|TLS|SIGNATURE|^EPROTO$/;
const UNKNOWN_AUTHORITY = /SELF_SIGNED|UNABLE_TO_(?:GET_ISSUER|VERIFY)/;
const SCOPE_CHALLENGE = /\bscope="([\w:./ -]{1,200})"/;

export function asFailure(error: unknown): RemoteFailure {
  return error instanceof RemoteFailure ? error : new RemoteFailure(`could not be used: ${(error as Error).message}`);
}

/** Built from the error's code alone, because its message may repeat the URL. */
export function describeNetworkError(error: unknown, { host }: URL): string {
  if (error instanceof RemoteFailure) return error.message;
  const code = errorCode(error) ?? "unknown error";
  if (code === "ENOTFOUND" || code.startsWith("EAI_")) return `could not be found: no DNS answer for ${host} (${code})`;
  if (code === "ECONNREFUSED") return `could not be reached: ${host} refused the connection`;
  if (code === "ECONNRESET" || code === "EPIPE") return `dropped the connection before it answered (${code})`;
  if (!TLS_CODE.test(code)) return `could not be reached at ${host} (${code})`;
  const advice = UNKNOWN_AUTHORITY.test(code) ? ". To trust a private authority, set NODE_EXTRA_CA_CERTS" : "";
  return `failed the TLS handshake at ${host} (${code})${advice}`;
}

export function describeStatus({ statusCode = 0, headers }: IncomingMessage, endpoint: Endpoint): string {
  const login = `agent-guard login ${/^[\w.][\w.-]*$/.test(endpoint.name) ? endpoint.name : JSON.stringify(endpoint.name)}`;
  if (statusCode === 401) {
    return "authorization" in endpoint.headers
      ? `refused the credentials in the config (HTTP 401). Correct them, or remove them and run: ${login}`
      : `wants a login (HTTP 401). Run: ${login}`;
  }
  if (statusCode === 403) {
    const scope = SCOPE_CHALLENGE.exec(headers["www-authenticate"] ?? "")?.[1];
    const advice = scope === undefined ? "" : `. For the scope it asks for, run: ${login} --scope "${scope}"`;
    return `denied access (HTTP 403)${advice}`;
  }
  const waitMs = parseRetryAfter(headers["retry-after"]);
  const wait = waitMs === undefined ? "" : `. Try again in ${Math.ceil(waitMs / 1000)} s`;
  if (statusCode === 429) return `is limiting requests (HTTP 429)${wait || ". Try again later"}`;
  return `answered HTTP ${statusCode} ${STATUS_CODES[statusCode] ?? ""}`.trimEnd() + wait;
}

/** Whether the server rejected a message without running it, because it no longer knows the session. */
export function deniesSession(error: unknown, requestId?: RequestId): boolean {
  if (!(error instanceof HttpError)) return false;
  const { status, body } = error;
  // The spec says 404. Servers modelled on the SDK's examples say 400.
  if (status !== 404 && !(status === 400 && /session|not initialized/i.test(body.text))) return false;
  // An error under the request's own id may come from the tool, which has then run.
  return requestId === undefined || body.id !== requestId || isSdkSessionError(body.error);
}

/** The JSON-RPC error that came with an error status, unless the status is about access and needs our advice. */
export function ownError(failure: RemoteFailure): RpcError | undefined {
  return failure instanceof HttpError && !ACCESS_STATUSES.includes(failure.status) ? failure.body.error : undefined;
}

/** The error that a failed request is answered with. The server's own code and data are kept. */
export function toRpcError(failure: RemoteFailure, subject: string): RpcError {
  const message = `${subject} ${failure.message}`;
  const sent = failure instanceof HttpError ? failure.body.error : undefined;
  if (sent === undefined) return { code: ErrorCode.internal, message };
  return ownError(failure) ?? { ...sent, message: `${message} (${sent.message})` };
}

function isSdkSessionError(error: RpcError | undefined): boolean {
  if (error?.code !== -32000 && error?.code !== -32001) return false;
  return /^session not found|no valid session id|server not initialized/i.test(error.message);
}
