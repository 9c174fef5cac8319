import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import type { LiveGuard } from "../guard/open.js";
import { HANDSHAKE_REVISIONS } from "../proxy/handshake.js";
import type { Envelope } from "../proxy/modern/envelope.js";
import type { GuardProxy } from "../proxy/proxy.js";
import { ErrorCode, failure, isRequest, type Request } from "../wire/message.js";
import { Access } from "./access.js";
import { BodyReader, type Posted } from "./bodies.js";
import { LIMITS } from "./limits.js";
import { busy, Refusal } from "./refusal.js";
import { Responder } from "./responder.js";
import { SessionTransport } from "./session-transport.js";
import { type ServedSessionOptions, Sessions } from "./sessions.js";
import { isStateless, serveStateless, sharingKeyOf } from "./stateless.js";
import { protectToken, type Token } from "./token.js";

const SESSION_HEADER = "mcp-session-id";
const TIMEOUTS = {
  headersTimeout: LIMITS.headersMs,
  requestTimeout: LIMITS.bodyMs,
  connectionsCheckingInterval: LIMITS.headersMs / 2,
  // Longer than a proxy in front keeps an idle connection, or it might send on one that we are closing.
  keepAliveTimeout: 125_000,
};

export interface ServiceOptions extends ServedSessionOptions {
  readonly token: Token;
  /** The hosts, besides loopback, that `Host` and `Origin` may name. */
  readonly allowedHosts: readonly string[];
}

/** The proxy over Streamable HTTP. To follow a request, read `#route`. */
export class Service {
  readonly #http: Server;
  readonly #access: Access;
  readonly #bodies: BodyReader;
  readonly #sessions: Sessions;
  readonly #live: LiveGuard;
  #openRequests = 0;

  constructor(live: LiveGuard, options: ServiceOptions) {
    const { token, allowedHosts } = options;
    protectToken(token, live);
    this.#live = live;
    this.#access = new Access(token.value, allowedHosts);
    this.#bodies = new BodyReader(token.value, () => live.guard.config.limits.max_message_bytes);
    this.#sessions = new Sessions(live, options);
    this.#http = createServer(TIMEOUTS, (request, response) => void this.#take(request, new Responder(response)));
    this.#http.maxConnections = LIMITS.connections;
    this.#http.timeout = LIMITS.stalledMs;
  }

  async listen(port: number, host: string): Promise<AddressInfo> {
    await once(this.#http.listen(port, host), "listening");
    return this.#http.address() as AddressInfo;
  }

  async stop(): Promise<void> {
    this.#http.close();
    await this.#sessions.endAll();
    this.#http.closeAllConnections();
  }

  async #take(request: IncomingMessage, responder: Responder): Promise<void> {
    let posted: Posted | undefined;
    try {
      this.#access.check(request);
      this.#count(responder);
      if (request.method === "POST") posted = await this.#bodies.read(request);
      if (!this.#http.listening) throw busy(503, "The guard is stopping.");
      this.#route(request, posted, responder);
    } catch (error) {
      const { status, message, headers, code } = error instanceof Refusal ? error : this.#ownFault(error as Error);
      responder.end(
        { jsonrpc: "2.0", id: soleRequest(posted)?.id ?? null, ...failure(code, message) },
        status,
        headers,
      );
    }
  }

  #route(request: IncomingMessage, posted: Posted | undefined, responder: Responder): void {
    const { method, headers } = request;
    if (posted && !Array.isArray(posted) && isStateless(posted, headers)) {
      serveStateless(posted, headers, responder, (envelope) => this.#sharedProxy(envelope, responder));
    } else if (posted) {
      const isOpening = soleRequest(posted)?.method === "initialize";
      (isOpening ? this.#openSession(responder) : this.#sessionOf(request, responder)).post(posted, responder);
    } else if (method === "GET" && SESSION_HEADER in headers) {
      this.#sessionOf(request, responder).listen(responder);
    } else if (method === "DELETE" && SESSION_HEADER in headers) {
      this.#sessionOf(request, responder);
      this.#sessions.end(String(headers[SESSION_HEADER]));
      responder.end();
    } else {
      throw new Refusal(405, "Use POST. GET and DELETE need an Mcp-Session-Id.", { allow: "POST" });
    }
  }

  #sharedProxy(envelope: Envelope, responder: Responder): GuardProxy {
    const key = sharingKeyOf(envelope);
    const session = this.#sessions.get(key) ?? this.#sessions.open(key, envelope);
    this.#sessions.use(session, responder);
    return session.proxy;
  }

  #openSession(responder: Responder): SessionTransport {
    const [id, transport] = [randomUUID(), new SessionTransport()];
    this.#sessions.use(this.#sessions.open(id, transport), responder);
    responder.setHeader(SESSION_HEADER, id);
    return transport;
  }

  #sessionOf({ headers }: IncomingMessage, responder: Responder): SessionTransport {
    const { [SESSION_HEADER]: id, "mcp-protocol-version": revision } = headers;
    if (revision !== undefined && !HANDSHAKE_REVISIONS.includes(revision)) {
      throw new Refusal(400, `MCP-Protocol-Version must be one of ${HANDSHAKE_REVISIONS.join(", ")}.`);
    }
    if (id === undefined) throw new Refusal(400, "Mcp-Session-Id is missing. Send initialize first.");
    const session = this.#sessions.get(String(id));
    if (!session?.transport)
      throw new Refusal(404, "Session not found. It may have been idle too long: send initialize again.");
    this.#sessions.use(session, responder);
    return session.transport;
  }

  #count(responder: Responder): void {
    if (this.#openRequests >= LIMITS.openRequests) throw busy(503, `${LIMITS.openRequests} requests are open already.`);
    this.#openRequests++;
    responder.onClose(() => this.#openRequests--);
  }

  #ownFault({ message }: Error): Refusal {
    const { log, scrub } = this.#live.guard;
    log.stderr(`a request failed on an internal error: ${scrub(message)}`);
    return new Refusal(500, "The guard failed on an internal error.", {}, ErrorCode.internal);
  }
}

function soleRequest(posted: Posted | undefined): Request | undefined {
  return posted && !Array.isArray(posted) && isRequest(posted) ? posted : undefined;
}
