import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { errorCode } from "../../util/errors.js";
import { agentFor } from "./agents.js";
import { RemoteFailure } from "./failure.js";
import { proxyFor } from "./proxy-env.js";

const MAX_REDIRECTS = 5;

export type HttpHeaders = Readonly<Record<string, string>>;

/** In PEM: the authorities to trust in place of Node's, and a client certificate with its key. */
export type TlsFiles = Readonly<Record<"ca" | "cert" | "key", Buffer | undefined>>;

export interface HttpRequest {
  readonly method: string;
  readonly headers: HttpHeaders;
  readonly body?: string | Uint8Array | undefined;
  readonly tls?: TlsFiles;
  readonly signal?: AbortSignal | undefined;
}

/**
 * Follows no redirect and sets no time limit. The global `fetch` would end a call that is silent for five minutes,
 * and Node offers no way to lift that.
 */
export async function sendHttp(
  url: URL,
  { method, headers, body, signal, tls }: HttpRequest,
): Promise<IncomingMessage> {
  const { request } = url.protocol === "https:" ? https : http;
  const proxy = proxyFor(url);
  const options = {
    ...tls,
    agent: await agentFor(url, proxy),
    method,
    signal,
    headers: { "user-agent": "agent-guard", ...headers, "accept-encoding": "identity" },
  };
  return new Promise((resolve, reject) => {
    const sent = request(url, options, resolve);
    const blameProxy = (what: string): void =>
      reject(new RemoteFailure(`could not be reached: the proxy at ${proxy?.host} ${what}`));
    // The proxy's refusal would otherwise be read as the server's.
    sent.on("proxyConnect", ({ statusCode = 200 }) => statusCode === 200 || blameProxy(`answered HTTP ${statusCode}`));
    sent.on("error", (error: NodeJS.ErrnoException) => {
      const isUnreachable = error.syscall === "connect" || error.syscall === "getaddrinfo";
      if (proxy && isUnreachable) blameProxy(`cannot be connected to (${errorCode(error)})`);
      else reject(error);
    });
    sent.end(body);
  });
}

/** Where a redirect leads. Throws if it may not be followed, without naming a path or query, which may hold a key. */
export function redirectTarget(response: IncomingMessage, from: URL, method: string, followed: number): URL {
  const { statusCode: status = 0, headers } = response;
  const location = headers.location as string;
  const target = URL.canParse(location, from.href) ? new URL(location, from) : undefined;
  if (target?.origin !== from.origin) {
    const origin = target?.origin ?? "an invalid address";
    throw new RemoteFailure(`redirects to ${origin}, which is not followed. If you trust it, put it in the config`);
  }
  const keepsMethod = status === 307 || status === 308 || (method === "GET" && [301, 302, 303].includes(status));
  if (!keepsMethod) {
    throw new RemoteFailure(`answered HTTP ${status}, a redirect that a ${method} cannot follow. Check its url`);
  }
  if (followed === MAX_REDIRECTS || target.username || target.password) {
    throw new RemoteFailure("answered with redirects that cannot be followed");
  }
  return target;
}

/** Stops reading, and gives what came so far, once the body is longer than `maxBytes`. */
export async function readBody(response: IncomingMessage, maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > maxBytes) break;
  }
  return Buffer.concat(chunks);
}

export function isEventStream(response: IncomingMessage): boolean {
  return /^text\/event-stream\b/i.test(response.headers["content-type"] ?? "");
}
