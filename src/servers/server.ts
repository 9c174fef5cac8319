import type { ServerConfig } from "../config/servers.js";
import { isObject, type JsonObject } from "../util/json-value.js";
import { ErrorCode, failure, type Reply } from "../wire/message.js";
import { Peer, type PeerHandlers, type RequestOptions } from "../wire/peer.js";
import { connectorFor } from "./connect.js";
import { StderrDrain, type StderrRelay } from "./stderr.js";

const REFUSED = "refused the handshake";
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 30_000;

interface ServerHost extends Pick<PeerHandlers, "request" | "notification" | "noise" | "screen"> {
  readonly configFile: string;
  maxMessageBytes(): number;
  /** After each handshake: the first, and those that follow a restart or an expired session. */
  ready(): void;
  /** `reason` completes "the server ...". */
  lost(reason: string, wasReady: boolean): void;
  /** Something that cost a call but not the connection. `text` completes "the server ...". */
  problem(text: string): void;
  stderr: StderrRelay;
}

/** Keeps one downstream server running: start, handshake, restart with back-off, stop. It never replays a request. */
export class Server {
  readonly stderr: StderrDrain;
  /** The result of the latest handshake. */
  initializeResult: JsonObject = {};
  /** Why the server is not running, if it is not. */
  failure: string | undefined;

  readonly #config: ServerConfig;
  readonly #host: ServerHost;
  readonly #closing = new Set<Promise<void>>();
  #initializeParams: JsonObject = {};
  #peer: Peer | undefined;
  #readySince: number | undefined;
  #starting: Promise<void> | undefined;
  #retry: NodeJS.Timeout | undefined;
  #retryMs = FIRST_RETRY_MS;
  /** Set while the server has asked to be left alone. */
  #isHeldOff = false;
  #isStopped = false;

  constructor(config: ServerConfig, host: ServerHost) {
    this.#config = config;
    this.#host = host;
    this.stderr = new StderrDrain(host.stderr);
  }

  get isReady(): boolean {
    return this.#readySince !== undefined;
  }

  /** Settles when the attempt to start that is under way has worked or failed. */
  get starting(): Promise<void> | undefined {
    return this.#starting;
  }

  offers(capability: string): boolean {
    const { capabilities } = this.initializeResult;
    return isObject(capabilities) && isObject(capabilities[capability]);
  }

  /** Later calls reuse `initializeParams`. Cuts our own back-off short, and does nothing if the server is running. */
  start(initializeParams: JsonObject = this.#initializeParams): Promise<void> | undefined {
    if (this.isReady || this.#isStopped || this.#isHeldOff) return undefined;
    this.#initializeParams = initializeParams;
    clearTimeout(this.#retry);
    this.#starting ??= this.#connect().finally(() => {
      this.#starting = undefined;
    });
    return this.#starting;
  }

  request(method: string, params?: JsonObject, options?: RequestOptions): Promise<Reply> {
    if (this.#peer && this.isReady) return this.#peer.request(method, params, options);
    return Promise.resolve(this.unavailable());
  }

  unavailable(): Reply {
    // The server's own words have not been inspected, so they stay out of a reply.
    const state = this.failure?.startsWith(REFUSED) ? REFUSED : (this.failure ?? "is still starting");
    return failure(ErrorCode.internal, `Server "${this.#config.name}" is not available: it ${state}`);
  }

  notify(method: string, params?: JsonObject): void {
    if (this.isReady) this.#peer?.notify(method, params);
  }

  pauseUntil(ready: Promise<void>): void {
    this.#peer?.transport.pauseUntil(ready);
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    clearTimeout(this.#retry);
    if (this.#peer) this.#close(this.#peer);
    await Promise.all(this.#closing);
  }

  async #connect(): Promise<void> {
    const { configFile, maxMessageBytes, problem } = this.#host;
    try {
      const connect = await connectorFor(this.#config, { configFile, maxMessageBytes, problem, stderr: this.stderr });
      if (this.#isStopped) return;
      const peer: Peer = new Peer(connect, {
        ...this.#host,
        name: `Server "${this.#config.name}"`,
        renewed: (initializeResult) => peer === this.#peer && this.#becomeReady(initializeResult),
        closed: (reason, retryAfterMs) => peer === this.#peer && this.#lose(reason, retryAfterMs),
      });
      this.#peer = peer;
      await this.#initialize(peer);
    } catch (error) {
      this.#lose(`could not be started: ${(error as Error).message}`);
    }
  }

  async #initialize(peer: Peer): Promise<void> {
    const reply = await peer.request("initialize", this.#initializeParams);
    if (peer !== this.#peer) return;
    if ("error" in reply) return this.#lose(`${REFUSED}: ${reply.error.message}`);
    peer.notify("notifications/initialized");
    this.#becomeReady(reply.result);
  }

  #becomeReady(initializeResult: JsonObject): void {
    this.initializeResult = initializeResult;
    this.failure = undefined;
    this.#readySince ??= performance.now();
    this.#host.ready();
  }

  #lose(reason: string, retryAfterMs = 0): void {
    const [peer, readySince] = [this.#peer, this.#readySince];
    this.#peer = undefined;
    this.#readySince = undefined;
    this.failure = reason;
    if (this.#isStopped) return;
    // The child may be gone while its own children are not.
    if (peer) this.#close(peer);
    if (readySince !== undefined && performance.now() - readySince > LONGEST_RETRY_MS) this.#retryMs = FIRST_RETRY_MS;
    this.#scheduleRetry(retryAfterMs);
    this.#host.lost(reason, readySince !== undefined);
  }

  #scheduleRetry(retryAfterMs: number): void {
    const backOffMs = this.#retryMs;
    this.#retryMs = Math.min(backOffMs * 2, LONGEST_RETRY_MS);
    this.#isHeldOff = retryAfterMs > 0;
    this.#retry = setTimeout(
      () => {
        this.#isHeldOff = false;
        this.start();
      },
      Math.max(backOffMs, retryAfterMs),
    );
  }

  #close(peer: Peer): void {
    const closing = peer.transport.close().finally(() => this.#closing.delete(closing));
    this.#closing.add(closing);
  }
}
