import { fieldsOf, isObject, type JsonObject } from "../../util/json-value.js";
import { settlesWithin } from "../../util/time.js";
import { Cancellation } from "../../wire/cancellation.js";
import { ErrorCode, failure, type Reply } from "../../wire/message.js";
import { changeNotifications, LIST_CAPABILITIES } from "./revision.js";
import type { SendRequest } from "./rounds.js";

const ACKNOWLEDGEMENT_MS = 2000;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 30_000;
const DONE: Reply = { result: {} };

/** Keeps one `subscriptions/listen` open, for what an older server would announce by itself. */
export class Subscriptions {
  readonly #ask: SendRequest;
  readonly #announce: (method: string) => void;
  readonly #uris = new Set<string>();
  #changingLists: JsonObject = {};
  #stream: Cancellation | undefined;
  /** Streams are opened one at a time, so an acknowledgement is always for the newest. */
  #queue: Promise<unknown> = Promise.resolve();
  #onAcknowledged: ((reply: Reply) => void) | undefined;
  #retryMs = FIRST_RETRY_MS;
  #retry: NodeJS.Timeout | undefined;
  #isStopped = false;

  constructor(ask: SendRequest, announce: (method: string) => void) {
    this.#ask = ask;
    this.#announce = announce;
  }

  async start(capabilities: JsonObject): Promise<void> {
    const changing = LIST_CAPABILITIES.filter(
      (list) => isObject(capabilities[list]) && capabilities[list].listChanged === true,
    );
    this.#changingLists = Object.fromEntries(changing.map((list) => [list, true]));
    await this.#keepListening();
  }

  async add(uri: string): Promise<Reply> {
    if (this.#uris.has(uri)) return DONE;
    this.#uris.add(uri);
    const reply = await this.#reopen();
    if ("result" in reply && honours(reply.result, uri)) return DONE;
    this.#uris.delete(uri);
    return "error" in reply
      ? reply
      : failure(ErrorCode.invalidParams, "The server does not report changes to this resource.");
  }

  async remove(uri: string): Promise<Reply> {
    if (this.#uris.delete(uri)) await this.#reopen();
    return DONE;
  }

  acknowledge({ notifications }: JsonObject): void {
    this.#onAcknowledged?.({ result: fieldsOf(notifications) });
  }

  stop(): void {
    this.#isStopped = true;
    clearTimeout(this.#retry);
  }

  /** Says whether a stream is open. */
  async #keepListening(): Promise<boolean> {
    const reply = await this.#reopen();
    if ("error" in reply && reply.error.code !== ErrorCode.methodNotFound) this.#retryLater();
    return "result" in reply;
  }

  #retryLater(): void {
    if (this.#isStopped) return;
    clearTimeout(this.#retry);
    this.#retry = setTimeout(async () => {
      if (await this.#keepListening()) {
        for (const method of changeNotifications(this.#changingLists)) this.#announce(method);
      }
    }, this.#retryMs).unref();
    this.#retryMs = Math.min(2 * this.#retryMs, LONGEST_RETRY_MS);
  }

  /** Gives what the server agreed to report. */
  #reopen(): Promise<Reply> {
    const opened = this.#queue.then(() => this.#open());
    this.#queue = opened;
    return opened;
  }

  /** The old stream is closed only once the new one is open, so that no change falls between them. */
  async #open(): Promise<Reply> {
    const filter: JsonObject = Object.fromEntries(
      Object.keys(this.#changingLists).map((list) => [`${list}ListChanged`, true]),
    );
    if (this.#uris.size > 0) filter.resourceSubscriptions = [...this.#uris];
    if (Object.keys(filter).length === 0) {
      this.#replaceStream(undefined);
      return DONE;
    }
    const cancellation = new Cancellation();
    const acknowledged = new Promise<Reply>((resolve) => {
      this.#onAcknowledged = resolve;
    });
    const ended = this.#ask("subscriptions/listen", { notifications: filter }, { cancellation });
    const first = Promise.race([acknowledged, ended]);
    // A server that is slow to acknowledge is assumed to have accepted the whole filter, so that no call waits.
    const reply = (await settlesWithin(first, ACKNOWLEDGEMENT_MS)) ? await first : { result: filter };
    if ("error" in reply) return reply;
    this.#replaceStream(cancellation);
    const openedAt = Date.now();
    void ended.then(() => {
      if (Date.now() - openedAt > LONGEST_RETRY_MS) this.#retryMs = FIRST_RETRY_MS;
      if (this.#stream === cancellation) this.#retryLater();
    });
    return reply;
  }

  #replaceStream(stream: Cancellation | undefined): void {
    this.#stream?.cancel("");
    this.#stream = stream;
  }
}

function honours({ resourceSubscriptions }: JsonObject, uri: string): boolean {
  return Array.isArray(resourceSubscriptions) && resourceSubscriptions.includes(uri);
}
