import type { PathContext } from "../classify/types.js";
import type { ServerConfig } from "../config/servers.js";
import type { Guard } from "../guard/guard.js";
import type { CallBody } from "../guard/message.js";
import type { ToolPinning } from "../guard/pinning.js";
import type { Allowed } from "../guard/verdict.js";
import { pathContextOf } from "../servers/path-context.js";
import { Server } from "../servers/server.js";
import { prefixFor } from "../util/exposed-names.js";
import type { JsonObject } from "../util/json-value.js";
import { settlesWithin } from "../util/time.js";
import type { Reply } from "../wire/message.js";
import type { Incoming, RequestOptions } from "../wire/peer.js";
import { Listing, type ListingOwner } from "./listing.js";
import { changeNotification, LIST_KINDS, type ListKind } from "./lists.js";
import { Outbox } from "./outbox.js";
import type { Route } from "./routes.js";
import { scrubOutput } from "./server-output.js";

/** A busy server may be slow to list again. Past this, the list that it gave before is used. */
const RELIST_WAIT_MS = 2000;
const MAX_PROBLEMS_REPORTED = 50;
const MAX_NOISE_REPORTED = 3;
const EXCERPT_CHARS = 120;
const STDERR_CHARS = 64 * 1024;

export interface BackendEvents {
  ready(backend: Backend): void;
  request(backend: Backend, request: Incoming): Promise<Reply>;
  notification(backend: Backend, method: string, params: JsonObject): void;
  /** One line of the server's stderr: masked, but not escaped. */
  stderr(backend: Backend, line: string): void;
}

/** One server as the proxy knows it: its connection, its lists, and what must be put back after a restart. */
export class Backend implements ListingOwner {
  readonly config: ServerConfig;
  readonly guard: Guard;
  readonly pinning: ToolPinning;
  readonly server: Server;
  readonly outbox: Outbox;
  readonly prefix: string;
  readonly listings: Record<ListKind, Listing>;
  readonly listChanged: ListingOwner["listChanged"];
  /** Each subscribed URI, and what the client calls it if that names this server. */
  readonly subscriptions = new Map<string, string | undefined>();
  readonly problems = new Set<string>();

  #paths: PathContext | undefined;
  #logLevel: JsonObject | undefined;
  #startDeadline = 0;
  #lastLoss: string | undefined;
  /** The first lines of its stdout that were no messages. */
  readonly #noise: string[] = [];

  constructor(
    config: ServerConfig,
    guard: Guard,
    pinning: ToolPinning,
    events: BackendEvents,
    listChanged: ListingOwner["listChanged"],
  ) {
    this.config = config;
    this.guard = guard;
    this.pinning = pinning;
    this.listChanged = listChanged;
    this.outbox = new Outbox(guard, config.name);
    this.prefix = prefixFor(
      config.name,
      guard.config.servers.map(({ name }) => name),
    );
    this.listings = Object.fromEntries(LIST_KINDS.map((kind) => [kind, new Listing(kind, this)])) as Record<
      ListKind,
      Listing
    >;
    this.listings.tools.isWanted = true;
    this.server = new Server(config, {
      configFile: guard.config.file,
      maxMessageBytes: () => guard.config.limits.max_message_bytes,
      screen: (reason) => guard.scrub(reason),
      ready: () => {
        this.#resume();
        events.ready(this);
      },
      lost: (reason, wasReady) => this.#lose(reason, wasReady),
      problem: (text) => this.problem(text),
      request: (request) => events.request(this, request),
      notification: (method, params) => {
        const changed = LIST_KINDS.filter((kind) => changeNotification(kind) === method);
        for (const kind of changed) this.listings[kind].invalidate();
        if (changed.length === 0) events.notification(this, method, params);
        this.holdOutput();
      },
      noise: ({ reason, excerpt }) => {
        if (this.#noise.length === MAX_NOISE_REPORTED) return;
        const shown = scrubOutput(guard, excerpt, this.#noise.join("\n"), EXCERPT_CHARS);
        this.#noise.push(excerpt);
        this.problem(`wrote a line that ${reason}, which was skipped: ${shown}`);
      },
      stderr: (text, before) => {
        for (const line of scrubOutput(guard, text, before, STDERR_CHARS).split(/\r?\n/)) events.stderr(this, line);
      },
    });
  }

  get name(): string {
    return this.config.name;
  }

  /** What is remembered of this server holds only while its entry stays the same. */
  get cacheKey(): unknown {
    return [this.guard.config.file, this.config];
  }

  get paths(): PathContext {
    this.#paths ??= pathContextOf(this.config, this.guard.config.file, []);
    return this.#paths;
  }

  /** The last lines of the server's stderr, masked. */
  get stderrTail(): string {
    return scrubOutput(this.guard, this.server.stderr.tail, "", STDERR_CHARS);
  }

  get #timeoutMs(): number {
    return (this.config.startup_timeout_seconds ?? this.guard.config.limits.startup_timeout_seconds) * 1000;
  }

  start(initializeParams: JsonObject): void {
    this.#startDeadline = performance.now() + this.#timeoutMs;
    void settlesWithin(Promise.resolve(this.server.start(initializeParams)), this.#timeoutMs).then((inTime) => {
      if (!inTime) {
        this.problem(`has not answered in ${this.#timeoutMs / 1000} s; its tools will be announced when it does`);
      }
    });
  }

  /** The only way a client's request reaches a server. */
  forward(method: string, route: Route, verdict: Allowed<CallBody>, options: RequestOptions): Promise<Reply> {
    const params = route.paramsOf(verdict.body);
    const reply = this.server.request(method, params, options);
    if (method === "resources/unsubscribe") this.subscriptions.delete(params.uri as string);
    if (method === "resources/subscribe") this.#subscribe(params.uri as string, route, reply);
    return reply;
  }

  /** While the server's earlier messages wait to be judged, its later ones stay in the pipe instead of our memory. */
  holdOutput(): void {
    const backlog = this.guard.lanes.from(this.name) ?? this.outbox.pending;
    if (backlog) this.server.pauseUntil(backlog);
  }

  /** Waits, within the start-up limit, for the server to start and for a fresh copy of one list. */
  async relist(kind: ListKind): Promise<void> {
    const limit = performance.now() + this.#timeoutMs;
    const listing = this.listings[kind];
    listing.isWanted = true;
    if (this.server.starting) await settlesWithin(this.server.starting, this.#startDeadline - performance.now());
    listing.refresh(this.#timeoutMs);
    await this.#awaitUpdate(listing, limit);
  }

  isCurrent(kind: ListKind): boolean {
    const { isLoaded, update } = this.listings[kind];
    return this.server.isReady && isLoaded && !update;
  }

  /** Before a call: waits for a start or restart, which it hurries, and for a change that the server has announced. */
  async catchUp(kind: ListKind): Promise<void> {
    const listing = this.listings[kind];
    listing.isWanted = true;
    const starting = this.server.start();
    if (starting) await settlesWithin(starting, this.#timeoutMs);
    if (!listing.isLoaded) listing.refresh(this.#timeoutMs);
    await this.#awaitUpdate(listing, Number.POSITIVE_INFINITY);
  }

  setRoots(roots: readonly unknown[]): void {
    this.#paths = pathContextOf(this.config, this.guard.config.file, roots);
  }

  setLogLevel(params: JsonObject | undefined): void {
    this.#logLevel = params;
    if (params && this.server.offers("logging")) void this.server.request("logging/setLevel", params);
  }

  /** Reports something about this server, once. `text` completes "the server ...". */
  readonly problem = (text: string): void => {
    if (this.problems.has(text) || this.problems.size >= MAX_PROBLEMS_REPORTED) return;
    this.problems.add(text);
    this.#report(text);
  };

  /** Counts from the request on, because the first update may come before the reply. */
  #subscribe(uri: string, { qualifiedUri }: Route, reply: Promise<Reply>): void {
    if (this.subscriptions.has(uri)) return;
    this.subscriptions.set(uri, qualifiedUri);
    void reply.then((outcome) => "error" in outcome && this.subscriptions.delete(uri));
  }

  #report(text: string): void {
    this.guard.warn("server_problem", `server "${this.name}" ${text}`, this.name);
  }

  async #awaitUpdate({ update, isLoaded }: Listing, limit: number): Promise<void> {
    if (!update) return;
    const deadline = Math.min(limit, update.since + (isLoaded ? RELIST_WAIT_MS : this.#timeoutMs));
    const inTime = await settlesWithin(update.done, deadline - performance.now());
    if (!inTime && !isLoaded && this.server.isReady) {
      this.problem("is slow to answer a list; it will be announced when it comes");
    }
  }

  #resume(): void {
    this.#lastLoss = undefined;
    this.setLogLevel(this.#logLevel);
    for (const uri of this.subscriptions.keys()) void this.server.request("resources/subscribe", { uri });
    for (const listing of Object.values(this.listings)) listing.reload();
  }

  #lose(reason: string, wasReady: boolean): void {
    // After a crash the lists stay, since the server is back within moments. If it is not, they go.
    if (!wasReady) for (const listing of Object.values(this.listings)) listing.clear();
    if (reason !== this.#lastLoss) this.#report(wasReady ? `${reason}; restarting it` : reason);
    this.#lastLoss = reason;
  }
}
