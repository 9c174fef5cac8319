import { type IncomingMessage, STATUS_CODES } from "node:http";
import { unescape as decodePercent } from "node:querystring";
import { gzipSync } from "node:zlib";
import { JsonLogsSerializer, ProtobufLogsSerializer } from "@opentelemetry/otlp-transformer";
import { describeNetworkError } from "../servers/remote/failure.js";
import { readBody, sendHttp } from "../servers/remote/http.js";
import { parseRetryAfter } from "../servers/remote/retry.js";
import { attempt, errorCode } from "../util/errors.js";
import { VERSION } from "../version.js";
import type { OtlpRecord } from "./log-record.js";
import type { CollectorSettings } from "./settings.js";

// The answers are those of https://opentelemetry.io/docs/specs/otlp/#otlphttp-response
const RETRYABLE = [429, 502, 503, 504];
const MAX_RESPONSE_BYTES = 4 * 1024 * 1024;
const MAX_REMARK_LENGTH = 300;
const NOT_HTTP = "did not answer in HTTP/1. If this is its gRPC port, name the other one, which is usually 4318";
const ENCODINGS = {
  "http/protobuf": { type: "application/x-protobuf", serializer: ProtobufLogsSerializer },
  "http/json": { type: "application/json", serializer: JsonLogsSerializer },
} as const;

/** Each `reason` completes "the collector ...". */
export type CollectorAnswer =
  | { readonly kind: "accepted"; readonly rejected: number; readonly remark: string }
  | { readonly kind: "unavailable"; readonly reason: string; readonly waitMs?: number | undefined }
  | { readonly kind: "refused"; readonly reason: string; readonly status: number };

/** One try. OpenTelemetry's own exporters would not do: they drop what they cannot deliver, and hide a partial success. */
export async function post(records: OtlpRecord[], settings: CollectorSettings): Promise<CollectorAnswer> {
  const { url, protocol, gzip, timeoutMs, tls } = settings;
  const { type, serializer } = ENCODINGS[protocol];
  const plain = serializer.serializeRequest(records) as Uint8Array;
  const headers = {
    "user-agent": `agent-guard/${VERSION}`,
    ...settings.headers,
    "content-type": type,
    ...(gzip && { "content-encoding": "gzip" }),
  };
  const body = gzip ? gzipSync(plain) : plain;
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    const response = await sendHttp(url, { method: "POST", headers, body, signal, tls });
    return readAnswer(response, await readBody(response, MAX_RESPONSE_BYTES), settings);
  } catch (error) {
    if (String(errorCode(error)).startsWith("HPE_")) return { kind: "unavailable", reason: NOT_HTTP };
    const reason = signal.aborted ? `did not answer within ${timeoutMs} ms` : describeNetworkError(error, url);
    return { kind: "unavailable", reason };
  }
}

function readAnswer(
  { statusCode: status = 0, headers }: IncomingMessage,
  body: Buffer,
  settings: CollectorSettings,
): CollectorAnswer {
  const type = headers["content-type"] ?? "";
  if (status >= 200 && status < 300) {
    // A hotel's sign-in page, or a dashboard at the wrong port, says 200 to anything.
    if (type.includes("html")) return { kind: "unavailable", reason: "answered with a web page, which is not OTLP" };
    const { serializer } = ENCODINGS[type.includes("json") ? "http/json" : settings.protocol];
    const partial = attempt(() => serializer.deserializeResponse(body).partialSuccess);
    // In JSON, a 64-bit number is a string.
    const rejected = Number(partial?.rejectedLogRecords) || 0;
    return { kind: "accepted", rejected, remark: quote(partial?.errorMessage, settings) };
  }
  const remark = quote(statusMessage(body, type), settings);
  const reason = `answered HTTP ${status} ${STATUS_CODES[status] ?? ""}`.trimEnd() + (remark && ` (${remark})`);
  if (!RETRYABLE.includes(status)) return { kind: "refused", reason, status };
  return { kind: "unavailable", reason, waitMs: parseRetryAfter(headers["retry-after"]) };
}

/** The `message` of a `google.rpc.Status`, for which the packages have no reader. */
function statusMessage(body: Buffer, type: string): unknown {
  if (type.includes("json")) return attempt(() => JSON.parse(body.toString()).message);
  if (type.includes("text/plain")) return body.toString();
  // Field 1 is a one-byte code, and may be absent. Field 2 is the message, after its length.
  const at = body[0] === 0x08 ? 2 : 0;
  if (body[at] !== 0x12) return undefined;
  const [low = 0, high = 0] = body.subarray(at + 1);
  const [start, length] = low < 0x80 ? [at + 2, low] : [at + 3, low - 0x80 + high * 0x80];
  return body.toString("utf8", start, start + length);
}

/** A collector may repeat the credentials that it was sent. */
function quote(text: unknown, { headers, url }: CollectorSettings): string {
  if (typeof text !== "string") return "";
  const inUrl = [url.username, url.password, ...url.searchParams.values()];
  const basic = Buffer.from(decodePercent(`${url.username}:${url.password}`)).toString("base64");
  const secrets = [...Object.values(headers).flatMap((value) => value.split(" ")), ...inUrl, basic]
    .flatMap((secret) => [secret, decodePercent(secret), encodeURIComponent(secret)])
    .filter((secret) => secret.length > 3)
    .sort((a, b) => b.length - a.length);
  const scrubbed = secrets.reduce((rest, secret) => rest.replaceAll(secret, "[REDACTED]"), text);
  return scrubbed.trim().slice(0, MAX_REMARK_LENGTH);
}
