import { globalAgent as httpAgent, request as httpRequest, type IncomingMessage } from "node:http";
import { globalAgent as httpsAgent, request as httpsRequest } from "node:https";

// Many servers drop an idle connection after 5 s, just when Node does. A call sent in that instant would be lost,
// and could not be sent again. The global agents are kept, because only they follow NODE_USE_ENV_PROXY.
const IDLE_CONNECTION_MS = 4000;
for (const agent of [httpAgent as typeof httpsAgent, httpsAgent]) agent.options.timeout = IDLE_CONNECTION_MS;

export interface HttpRequest {
  readonly method: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: string | undefined;
  readonly signal?: AbortSignal | undefined;
}

/**
 * Follows no redirect and sets no time limit. The global `fetch` would end a call that is silent for five minutes,
 * and Node offers no way to lift that.
 */
export function sendHttp(url: URL, { method, headers, body, signal }: HttpRequest): Promise<IncomingMessage> {
  const request = url.protocol === "https:" ? httpsRequest : httpRequest;
  const options = {
    method,
    signal,
    headers: { "user-agent": "agent-guard", ...headers, "accept-encoding": "identity" },
  };
  return new Promise((resolve, reject) => request(url, options, resolve).on("error", reject).end(body));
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
