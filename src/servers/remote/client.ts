import type { IncomingMessage } from "node:http";
import { isObject } from "../../util/json-value.js";
import { MAX_VALUES, stringifyJson } from "../../wire/json.js";
import { parseInPieces } from "../../wire/json-pieces.js";
import type { Message, RpcError } from "../../wire/message.js";
import { inTurns, type Sliced } from "../../wire/slices.js";
import type { Receiver } from "../../wire/transport.js";
import { ServerSecrets } from "../secrets.js";
import type { Endpoint } from "./endpoint.js";
import { describeNetworkError, describeStatus, type ErrorBody, HttpError, RemoteFailure } from "./failure.js";
import { type HttpHeaders, type HttpRequest, readBody, redirectTarget, sendHttp } from "./http.js";
import { Credentials } from "./oauth/credentials.js";
import { parseRetryAfter } from "./retry.js";

const ERROR_BODY_MS = 5000;

/**
 * Makes the HTTP requests to one server, with its headers and its login. The SDK's transports are not used: they
 * would round 64-bit numbers, drop a message with an unknown field, and hold one of any size.
 */
export class HttpClient {
  readonly secrets: ServerSecrets;
  /** Absent if the config sets its own Authorization header. */
  readonly credentials: Credentials | undefined;
  #paused: Promise<void> | undefined;

  constructor(
    readonly endpoint: Endpoint,
    readonly receiver: Receiver,
    readonly maxBytes: () => number,
  ) {
    this.secrets = new ServerSecrets(endpoint.secrets);
    this.credentials = "authorization" in endpoint.headers ? undefined : new Credentials(endpoint);
  }

  post(message: Message, extra: HttpHeaders, signal: AbortSignal, url?: URL): Promise<IncomingMessage> {
    const headers = { ...extra, "content-type": "application/json", accept: "application/json, text/event-stream" };
    return this.request({ method: "POST", headers, body: stringifyJson(message), signal }, url);
  }

  /** Asks for an event stream, or for the rest of one. */
  getEvents(extra: HttpHeaders, signal: AbortSignal, lastEventId?: string): Promise<IncomingMessage> {
    const headers = { ...extra, accept: "text/event-stream", ...(lastEventId && { "last-event-id": lastEventId }) };
    return this.request({ method: "GET", headers, signal });
  }

  /** Follows redirects within the origin. Throws a `RemoteFailure` for anything but success. */
  async request(request: HttpRequest, url = this.endpoint.url, redirects = 0): Promise<IncomingMessage> {
    const response = await this.#sendAuthorized(url, request);
    const { statusCode: status = 0, headers } = response;
    if (status < 300) return response;
    if (status < 400 && headers.location !== undefined) {
      return this.request(request, redirectTarget(response.destroy(), url, request.method, redirects), redirects + 1);
    }
    const body = this.secrets.hide(await readErrorBody(response, this.maxBytes()));
    throw new HttpError(describeStatus(response, this.endpoint), status, body, parseRetryAfter(headers["retry-after"]));
  }

  /** Feeds a body to `reader` until it ends. Says whether it ended cleanly. */
  async read(response: IncomingMessage, reader: { read(chunk: Buffer): Sliced }): Promise<boolean> {
    try {
      for await (const chunk of response) {
        await inTurns(reader.read(chunk));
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
    const headers = {
      ...this.endpoint.headers,
      ...request.headers,
      ...(token && { authorization: `Bearer ${token}` }),
    };
    try {
      return await sendHttp(url, { ...request, headers });
    } catch (error) {
      throw new RemoteFailure(describeNetworkError(error, url));
    }
  }
}

async function readErrorBody(response: IncomingMessage, maxBytes: number): Promise<ErrorBody> {
  let text = "";
  response.setTimeout(ERROR_BODY_MS, () => response.destroy());
  try {
    text = (await readBody(response, maxBytes)).toString();
    const { value: body } = await inTurns(parseInPieces(text, MAX_VALUES));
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
