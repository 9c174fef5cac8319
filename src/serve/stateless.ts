import type { IncomingHttpHeaders } from "node:http";
import { HANDSHAKE_REVISIONS } from "../proxy/handshake.js";
import { checkVersion, type Envelope, hasEnvelope, readEnvelope } from "../proxy/modern/envelope.js";
import type { GuardProxy } from "../proxy/proxy.js";
import { argumentHeadersOf, differingHeader, standardHeadersOf } from "../servers/modern/headers.js";
import { ModernErrorCode } from "../servers/modern/revision.js";
import { isObject } from "../util/json-value.js";
import { stringifyJson } from "../wire/json.js";
import { ErrorCode, failure, isRequest, type Message, type Reply, type Request } from "../wire/message.js";
import { type Incoming, Peer } from "../wire/peer.js";
import { Refusal } from "./refusal.js";
import type { Responder } from "./responder.js";

const VERSION_HEADER = "mcp-protocol-version";
const STATUS_BY_CODE = new Map<number, number>([
  [ErrorCode.methodNotFound, 404],
  [ModernErrorCode.headerMismatch, 400],
  [ModernErrorCode.missingCapability, 400],
]);

/** Whether a message is of revision 2026-07-28, or claims some later one. */
export function isStateless(message: Message, headers: IncomingHttpHeaders): boolean {
  if (!("method" in message)) return false;
  if (hasEnvelope(message.method, message.params ?? {}, "mcp-session-id" in headers)) return true;
  const version = headers[VERSION_HEADER];
  const isOfSession = message.method === "initialize" || "mcp-session-id" in headers;
  return !isOfSession && version !== undefined && !HANDSHAKE_REVISIONS.includes(version);
}

/** Servers are told a client's name and abilities once, and list their tools by them. Requests that agree in both share servers. */
export function sharingKeyOf({ clientInfo, capabilities: { sampling, elicitation, roots } }: Envelope): string {
  return stringifyJson([isObject(clientInfo) && clientInfo.name, sampling, elicitation, roots]);
}

/** Answers one POST, which is a connection to itself: if it closes, its request is cancelled. Throws a `Refusal`. */
export function serveStateless(
  message: Message,
  headers: IncomingHttpHeaders,
  responder: Responder,
  proxyFor: (envelope: Envelope) => GuardProxy,
): void {
  if (!isRequest(message)) return void responder.end(undefined, 202);
  const admitted = admit(message, headers);
  if ("error" in admitted) return void responder.end({ jsonrpc: "2.0", id: message.id, ...admitted }, 400);
  if (message.method === "subscriptions/listen" && !responder.canStream) {
    throw new Refusal(406, "subscriptions/listen gives text/event-stream.");
  }
  const proxy = proxyFor(admitted);
  const send = (sent: Message): void => {
    if ("method" in sent) responder.send(sent);
    else responder.end(sent, "error" in sent ? STATUS_BY_CODE.get(sent.error.code) : undefined);
  };
  new Peer(
    (events) => {
      responder.onClose(() => events.closed("has hung up"));
      queueMicrotask(() => events.message(message));
      return { send, backlog() {}, pauseUntil() {}, async close() {} };
    },
    { name: "The client", request: (request) => answer(request, headers, proxy) },
  );
}

function admit(request: Request, headers: IncomingHttpHeaders): Envelope | Extract<Reply, { error: unknown }> {
  const envelope = readEnvelope(request.params ?? {});
  if ("error" in envelope) return envelope;
  if (headers[VERSION_HEADER] !== envelope.protocolVersion) return mismatchOf(VERSION_HEADER);
  const differing = differingHeader(standardHeadersOf(request), headers);
  return checkVersion(envelope) ?? (differing ? mismatchOf(differing) : envelope);
}

async function answer(request: Incoming, headers: IncomingHttpHeaders, proxy: GuardProxy): Promise<Reply> {
  const { name, arguments: args } = request.params;
  const tool = request.method === "tools/call" && typeof name === "string" ? await proxy.toolNamed(name) : undefined;
  const differing = tool && differingHeader(argumentHeadersOf(tool.inputSchema, args), headers);
  return differing ? mismatchOf(differing) : proxy.answer(request);
}

function mismatchOf(header: string): ReturnType<typeof failure> {
  return failure(ModernErrorCode.headerMismatch, `The header ${header} is missing, or differs from the body.`);
}
