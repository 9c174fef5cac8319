import { Meta, ModernErrorCode } from "../../servers/modern/revision.js";
import { isObject, type JsonObject } from "../../util/json-value.js";
import { ErrorCode, type Reply } from "../../wire/message.js";
import { withMembers } from "../../wire/verbatim.js";
import { GUARD_INFO } from "../handshake.js";

/** A pin, a rule or the kill switch may change any of these at any time. */
const NOT_TO_BE_CACHED = { ttlMs: 0, cacheScope: "private" };
const CACHEABLE = /^(?:server\/discover|resources\/read|.*\/list)$/;

/** The codes that this revision forbids, or that would blame the client for a fault between us and a server. */
const NEW_CODES = new Map<number, number>([
  [ErrorCode.resourceNotFound, ErrorCode.invalidParams],
  [ErrorCode.urlElicitationRequired, ErrorCode.internal],
  [ErrorCode.blocked, ModernErrorCode.blocked],
  [ModernErrorCode.headerMismatch, ErrorCode.internal],
  [ModernErrorCode.unsupportedVersion, ErrorCode.internal],
]);

/** Only the guard says what type a result has, since questions inside a server's own would have passed no check. */
export function toModernReply(method: string, reply: Reply): Reply {
  if ("error" in reply) return { error: { ...reply.error, code: NEW_CODES.get(reply.error.code) ?? reply.error.code } };
  const { inputRequests, requestState, ...rest } = reply.result;
  // A copy would have to be serialised again.
  const fields = inputRequests === undefined && requestState === undefined ? reply.result : rest;
  return modernResult("complete", CACHEABLE.test(method) ? withMembers(fields, NOT_TO_BE_CACHED) : fields);
}

export function modernResult(resultType: "complete" | "input_required", fields: JsonObject): Reply {
  const _meta = { ...(isObject(fields._meta) && fields._meta), [Meta.serverInfo]: GUARD_INFO };
  return { result: withMembers(fields, { resultType, _meta }) };
}
