import { setTimeout as sleep } from "node:timers/promises";
import type { ControlChange } from "../guard/controls.js";
import { type LiveGuard, POLL_MS } from "../guard/open.js";
import { ToolPinning } from "../guard/pinning.js";
import { HOOK_TOOL } from "../hooks/clients/claude-format.js";
import { HookTool } from "../hooks/proxy-tool.js";
import { ServedTools } from "../state/served-tools.js";
import { ErrorCode, failure, METHOD_NOT_FOUND, type Reply } from "../wire/message.js";
import type { Incoming } from "../wire/peer.js";
import type { Connect } from "../wire/transport.js";
import { CallsUnderWay } from "./calls.js";
import { Catalogue } from "./catalogue.js";
import { ClientConnection } from "./client.js";
import { quirksOf } from "./client-quirks.js";
import { FromServers } from "./from-servers.js";
import { hasBeenStarted, initializeResult, instructionSections, openingFor, saveInstructions } from "./handshake.js";
import { Instructions } from "./instructions.js";
import { changeNotification, type Definition, LIST_KINDS, LISTS } from "./lists.js";
import { type Envelope, LOG_LEVELS } from "./modern/envelope.js";
import { Relay } from "./relay.js";
import { ResourceOwners } from "./resources.js";
import { type Directory, ROUTERS, type Route, type Unroutable } from "./routes.js";
import { RunLog } from "./run-log.js";
import { listTools } from "./tool-list.js";

const CLIENT_NAME_CHARS = 100;

export interface ProxyOptions extends LiveGuard {
  /** A connection; or what several clients say of themselves, whose requests are then given to `answer`. */
  readonly client: Connect | Envelope;
  /** The client may be on another machine. It gets no answers for hooks, which can hold restored keys. */
  readonly isRemote?: boolean;
  /** One line of a server's stderr: masked, but not escaped. */
  serverOutput(server: string, line: string): void;
}

/** The one MCP server that the client sees. It joins a client, its servers and a guard, and holds no rule itself. */
export class GuardProxy {
  readonly #live: LiveGuard;
  readonly #pinning: ToolPinning;
  readonly #client: ClientConnection;
  readonly #catalogue: Catalogue;
  readonly #directory: Directory;
  readonly #relay: Relay;
  readonly #runLog: RunLog;
  readonly #hookTool: HookTool | undefined;
  readonly #calls: CallsUnderWay;
  readonly #fromServers: FromServers;
  readonly #servedTools = new ServedTools();
  #instructions: Instructions | undefined;
  /** Set once the servers have been started. */
  #pollTimer: NodeJS.Timeout | undefined;

  constructor({ client, isRemote, serverOutput, ...live }: ProxyOptions) {
    const { guard } = live;
    this.#live = live;
    this.#client = new ClientConnection(client, {
      request: (request) => this.#answer(request),
      instructions: () => this.#gatherInstructions(),
      askTimeoutMs: () => guard.config.limits.ask_timeout_seconds * 1000,
      rootsChanged: () => {
        const { backends } = this.#catalogue;
        for (const { config, server } of backends) if (config.roots) server.notify("notifications/roots/list_changed");
      },
      congested: (drained) => {
        for (const { server } of this.#catalogue.backends) server.pauseUntil(drained);
      },
      scrub: guard.scrub,
    });
    this.#calls = new CallsUnderWay(this.#client.isShared);
    this.#fromServers = new FromServers(this.#live, this.#client, this.#calls);
    this.#pinning = new ToolPinning(guard, this.#trySave);
    this.#catalogue = new Catalogue(guard, this.#pinning, {
      ready: (backend) => this.#trySave(() => saveInstructions(backend)),
      request: (backend, request) => this.#fromServers.request(backend, request),
      notification: (backend, method, params) => this.#fromServers.notification(backend, method, params),
      stderr: ({ name }, line) => serverOutput(name, line),
      changed: (kind) => this.#client.notify(changeNotification(kind)),
      mayHaveChanged: (kind) => this.#client.tellListeners(changeNotification(kind)),
    });
    this.#directory = { catalogue: this.#catalogue, resources: new ResourceOwners(this.#catalogue) };
    this.#relay = new Relay(this.#live, this.#client, this.#directory.resources);
    this.#runLog = new RunLog(guard, this.#trySave);
    this.#hookTool = isRemote ? undefined : new HookTool(live);
  }

  get isAnswering(): boolean {
    return this.#client.isAnswering;
  }

  answer(request: Incoming): Promise<Reply> | Reply {
    return this.#client.answer(request);
  }

  async toolNamed(name: string): Promise<Definition | undefined> {
    this.#beginWork();
    const verdict = (await this.#catalogue.find("tools", name))?.verdict;
    return verdict?.allowed ? verdict.body : undefined;
  }

  /** Must be told of each change of the controls, which may outlive this proxy. */
  readonly obey = ({ event }: ControlChange): void => {
    if (event === "kill_switch_on") this.#relay.cancelAll("The user has halted all calls.");
    if (event === "config_applied") this.#catalogue.revalidate();
  };

  /** Gives requests under way `graceMs` to finish, then stops every server. */
  async stop(graceMs = 0): Promise<void> {
    // At once, in case the client does not wait for the rest.
    if (this.#pollTimer) this.#live.repairFiles(true);
    this.#client.endListening();
    await this.#whileAnswering(graceMs);
    clearInterval(this.#pollTimer);
    this.#servedTools.withdraw();
    await Promise.all(this.#catalogue.backends.map(({ server }) => server.stop()));
    // The calls that were cut off still get their records.
    this.#relay.cancelAll("The guard is stopping.");
    await this.#whileAnswering(POLL_MS);
    if (!this.#pollTimer) return;
    this.#live.repairFiles(true);
    await this.#runLog.end();
  }

  #answer(request: Incoming): Promise<Reply> | Reply {
    const { method, params } = request;
    const isForHook = method === "tools/call" && params.name === HOOK_TOOL;
    const hookAnswer = isForHook && this.#hookTool?.call(params, this.#client.name);
    if (hookAnswer) {
      // Where there is no handshake, this may be the first request.
      this.#beginWork();
      return hookAnswer.then((result) => ({ result }));
    }
    const instructions = method === "tools/call" && this.#instructions?.resultFor(params.name);
    if (instructions) return { result: instructions };
    const router = ROUTERS.get(method);
    if (router) {
      this.#beginWork();
      return router(method, params, this.#directory).then((route) => this.#carry(request, route));
    }
    const kind = LIST_KINDS.find((name) => LISTS[name].method === method);
    if (kind) {
      this.#beginWork();
      const listing = kind === "tools" ? this.#listTools() : this.#catalogue.list(kind);
      return listing.then((definitions) => ({ result: { [kind]: definitions } }));
    }
    switch (method) {
      case "initialize":
        this.#start();
        return this.#gatherInstructions().then((text) => ({ result: initializeResult(params, text) }));
      case "ping":
        return { result: {} };
      case "logging/setLevel":
        if (!LOG_LEVELS.includes(params.level)) {
          return failure(ErrorCode.invalidParams, `The level must be one of ${LOG_LEVELS.join(", ")}.`);
        }
        for (const backend of this.#catalogue.backends) backend.setLogLevel({ level: params.level });
        return { result: {} };
      default:
        return METHOD_NOT_FOUND;
    }
  }

  #carry(request: Incoming, route: Route | Unroutable): Promise<Reply> {
    if ("outcome" in route) return this.#relay.carry(request, route);
    const carry = (): Promise<Reply> =>
      this.#calls.during(route.backend, request, () => this.#relay.carry(request, route));
    return this.#fromServers.prepareFor(route.backend, request)?.then(carry) ?? carry();
  }

  /** Starts the servers only if one has never given its own, since a client may launch us just for discovery. */
  async #gatherInstructions(): Promise<string | undefined> {
    const { backends } = this.#catalogue;
    this.#nameClient();
    if (!this.#pollTimer && !backends.every(hasBeenStarted)) this.#start();
    const sections = await instructionSections(backends, this.#trySave);
    const { maxTextChars = Number.POSITIVE_INFINITY } = quirksOf(this.#client.name);
    this.#instructions = new Instructions(sections, maxTextChars, this.#live.guard.config.limits.max_tool_name_length);
    return this.#instructions.text;
  }

  async #listTools(): Promise<Definition[]> {
    const listed = await listTools(this.#catalogue, quirksOf(this.#client.name), this.#trySave);
    const own = this.#instructions?.tools ?? [];
    const tools = [...listed.filter(({ name }) => !this.#instructions?.resultFor(name)), ...own];
    this.#trySave(() => this.#servedTools.publish(tools.map(({ name }) => name)));
    return tools;
  }

  /** A client that asks for something real is ready, whether or not it has shaken hands. */
  #beginWork(): void {
    this.#start();
    this.#client.markReady();
  }

  /** Not at launch, because a client may start us only to probe, and servers need to know what the client can do. */
  #start(): void {
    if (this.#pollTimer) return;
    this.#pollTimer = setInterval(() => this.#poll(), POLL_MS).unref();
    this.#nameClient();
    for (const backend of this.#catalogue.backends) backend.start(openingFor(backend.config, this.#client));
    // Let the servers be spawned first: they start while we write.
    setImmediate(() => this.#runLog.start());
    // Before the handshake is answered, while the files that earlier sessions masked still hold their keys.
    this.#live.repairFiles(false);
  }

  #nameClient(): void {
    const { guard } = this.#live;
    guard.log.nameClient(guard.scrub(this.#client.name, CLIENT_NAME_CHARS));
  }

  #poll(): void {
    this.#live.controls.poll();
    this.#live.repairFiles(false);
    if (this.#pinning.pollApprovals()) this.#catalogue.revalidate();
  }

  /** A failed write to the state folder is worth a line on stderr, but must not cost a server its tools. */
  readonly #trySave = (write: () => void): void => {
    try {
      write();
    } catch (error) {
      this.#live.guard.log.stderr(`cannot save state: ${(error as Error).message}`);
    }
  };

  async #whileAnswering(limitMs: number): Promise<void> {
    const deadline = performance.now() + limitMs;
    while (this.isAnswering && performance.now() < deadline) await sleep(5);
  }
}
