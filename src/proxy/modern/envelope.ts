import { Meta, MODERN_VERSION, ModernErrorCode } from "../../servers/modern/revision.js";
import { isObject, type JsonObject } from "../../util/json-value.js";
import { ErrorCode, failure, type RpcError } from "../../wire/message.js";

export const LOG_LEVELS: readonly unknown[] = "debug info notice warning error critical alert emergency".split(" ");

/** What a request of revision 2026-07-28 says of its client, in place of a handshake. */
export interface Envelope {
  readonly protocolVersion: string;
  readonly capabilities: JsonObject;
  readonly clientInfo: unknown;
  readonly logLevel: unknown;
}

/** After a handshake only this very revision counts, since an older client may put anything into `_meta`. */
export function hasEnvelope(method: string, { _meta, protocolVersion }: JsonObject, hasShakenHands: boolean): boolean {
  if (!isObject(_meta) || (method === "initialize" && protocolVersion !== undefined)) return false;
  if (hasShakenHands) return _meta[Meta.protocolVersion] === MODERN_VERSION;
  return Meta.protocolVersion in _meta || Meta.clientCapabilities in _meta;
}

export function readEnvelope({ _meta }: JsonObject): Envelope | { readonly error: RpcError } {
  const {
    [Meta.protocolVersion]: protocolVersion,
    [Meta.clientCapabilities]: capabilities,
    [Meta.clientInfo]: clientInfo,
    [Meta.logLevel]: logLevel,
  } = isObject(_meta) ? _meta : ({} as JsonObject);
  if (typeof protocolVersion !== "string") return lacking(`${Meta.protocolVersion}, as a string`);
  if (!isObject(capabilities)) return lacking(`${Meta.clientCapabilities}, as an object`);
  if (logLevel !== undefined && !LOG_LEVELS.includes(logLevel)) {
    return failure(ErrorCode.invalidParams, `${Meta.logLevel} must be one of ${LOG_LEVELS.join(", ")}.`);
  }
  return { protocolVersion, capabilities, clientInfo, logLevel };
}

export function checkVersion({ protocolVersion: requested }: Envelope): { readonly error: RpcError } | undefined {
  if (requested === MODERN_VERSION) return undefined;
  const message = `Unsupported protocol version. Use ${MODERN_VERSION}, or initialize for an earlier one.`;
  const data = { supported: [MODERN_VERSION], requested };
  return { error: { code: ModernErrorCode.unsupportedVersion, message, data } };
}

/** The params as an earlier revision has them. */
export function withoutEnvelope({
  _meta,
  inputResponses: _answers,
  requestState: _state,
  ...params
}: JsonObject): JsonObject {
  const {
    [Meta.protocolVersion]: _version,
    [Meta.clientCapabilities]: _capabilities,
    [Meta.clientInfo]: _client,
    [Meta.logLevel]: _level,
    ...kept
  } = _meta as JsonObject;
  return Object.keys(kept).length > 0 ? { ...params, _meta: kept } : params;
}

function lacking(what: string): { readonly error: RpcError } {
  return failure(ErrorCode.invalidParams, `The request's _meta must hold ${what}.`);
}
