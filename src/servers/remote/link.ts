import type { IncomingMessage } from "node:http";
import { isObject } from "../../util/json-value.js";
import { parseJson } from "../../wire/json.js";
import type { RpcError } from "../../wire/message.js";
import type { Endpoint } from "./endpoint.js";
import type { Receiver } from "./event-stream.js";
import { describeNetworkError, describeStatus, Refusal, type RefusalBody, RemoteFailure } from "./failure.js";
import { type HttpRequest, readBody, sendHttp } from "./http.js";
import { Credentials } from "./oauth/credentials.js";
import { Secrets } from "./secrets.js";

const REFUSAL_BODY_MS = 5000;

/** Takes a successful response, and gives what the SDK's transport should see of it. */
type Consume = (response: IncomingMessage) => Promise<Response>;

/**
 * The `fetch` behind the SDK's transports. They speak HTTP, but messages go around them: they would round
 * 64-bit numbers, drop a message with an unknown field, and hold one of any size.
 */
export class Link {
  readonly secrets: Secrets;
  /** Absent if the config sets its own Authorization header. */
  readonly credentials: Credentials | undefined;
  #paused: Promise<void> | undefined;

  constructor(
    readonly endpoint: Endpoint,
    readonly receiver: Receiver,
    readonly maxBytes: () => number,
  ) {
    this.secrets = new Secrets(endpoint.secrets);
    this.credentials = "authorization" in endpoint.headers ? undefined : new Credentials(endpoint);
  }

  /** Throws a `RemoteFailure` for anything but success or a redirect within the origin, which the SDK follows. */
  async fetch(target: string | URL, init: RequestInit, body: string | undefined, consume: Consume): Promise<Response> {
    const url = new URL(target);
    const response = await this.#sendAuthorized(url, {
      method: init.method ?? "GET",
      headers: { ...this.endpoint.headers, ...Object.fromEntries(init.headers as Headers) },
      body,
      signal: init.signal ?? undefined,
    });
    const { statusCode: status = 0, headers } = response;
    if (status < 300) return consume(response);
    if (status < 400 && headers.location !== undefined) return checkRedirect(response.destroy(), url, init);
    const refusal = this.secrets.hide(await readRefusal(response, this.maxBytes()));
    throw new Refusal(describeStatus(response, this.endpoint), status, refusal);
  }

  /** Feeds a body to `reader` until it ends. Says whether it ended cleanly. */
  async read(response: IncomingMessage, reader: { push(chunk: Buffer): void }): Promise<boolean> {
    try {
      for await (const chunk of response) {
        reader.push(chunk);
        if (this.#paused) await this.#paused;
      }
      return true;
    } catch {
      return false;
    }
  }

  pauseUntil(ready: Promise<void>): void {
    this.#paused ??= ready.then(() => {
      this.#paused = undefined;
    });
  }

  /** A request refused with 401 has not run, so it can be sent once more. */
  async #sendAuthorized(url: URL, request: HttpRequest): Promise<IncomingMessage> {
    const token = await this.credentials?.accessToken();
    const response = await this.#send(url, request, token);
    if (response.statusCode !== 401) return response;
    const replacement = await this.credentials?.replace(token).catch((error: unknown) => {
      response.destroy();
      throw error;
    });
    if (replacement === undefined) return response;
    response.destroy();
    return this.#send(url, request, replacement);
  }

  async #send(url: URL, request: HttpRequest, token: string | undefined): Promise<IncomingMessage> {
    if (token !== undefined) this.secrets.add(token);
    const headers = token === undefined ? request.headers : { ...request.headers, authorization: `Bearer ${token}` };
    try {
      return await sendHttp(url, { ...request, headers });
    } catch (error) {
      throw new RemoteFailure(describeNetworkError(error, url));
    }
  }
}

function checkRedirect({ statusCode: status, headers }: IncomingMessage, from: URL, init: RequestInit): Response {
  const location = headers.location as string;
  const origin = URL.canParse(location, from.href) ? new URL(location, from).origin : "an invalid address";
  if (origin !== from.origin) {
    throw new RemoteFailure(`redirects to ${origin}, which is not followed. If you trust it, put it in the config`);
  }
  if (init.method === "POST" && status !== 307 && status !== 308) {
    throw new RemoteFailure(`answered HTTP ${status}, a redirect that a POST cannot follow. Check its url`);
  }
  return new Response(null, { status, headers: { location } });
}

async function readRefusal(response: IncomingMessage, maxBytes: number): Promise<RefusalBody> {
  let text = "";
  response.setTimeout(REFUSAL_BODY_MS, () => response.destroy());
  try {
    text = (await readBody(response, maxBytes)).toString();
    const body = parseJson(text);
    if (isObject(body) && body.jsonrpc === "2.0" && isRpcError(body.error)) {
      return { text, error: body.error, id: body.id };
    }
  } catch {
    // An error page, or a body cut short: the status says enough.
  }
  return { text };
}

function isRpcError(value: unknown): value is RpcError {
  return isObject(value) && typeof value.code === "number" && typeof value.message === "string";
}
