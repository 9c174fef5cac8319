import { LIST_CAPABILITIES, Meta } from "../../servers/modern/revision.js";
import { isObject, type JsonObject } from "../../util/json-value.js";
import { ErrorCode, failure, type Reply } from "../../wire/message.js";
import type { Incoming } from "../../wire/peer.js";
import { splitUri } from "../shared-uris.js";

const MAX_URIS = 1000;

interface Listener {
  readonly request: Incoming;
  readonly changes: readonly string[];
  readonly uris: readonly string[];
  end(): void;
}

type AskProxy = (method: string, params: JsonObject, cause: Incoming) => Promise<Reply>;

/** The open `subscriptions/listen` requests. Each hears only what it named. */
export class Listeners {
  readonly #ask: AskProxy;
  readonly #open = new Set<Listener>();
  /** How many listeners have each URI, or are about to. The last to go unsubscribes. */
  readonly #counts = new Map<string, number>();

  constructor(ask: AskProxy) {
    this.#ask = ask;
  }

  async listen(request: Incoming): Promise<Reply> {
    const { notifications: filter } = request.params;
    const wanted = isObject(filter) ? (filter.resourceSubscriptions ?? []) : undefined;
    if (!isObject(filter) || !Array.isArray(wanted) || wanted.length > MAX_URIS) {
      const shape = `notifications must be an object, with at most ${MAX_URIS} URIs in resourceSubscriptions.`;
      return failure(ErrorCode.invalidParams, shape);
    }
    const lists = LIST_CAPABILITIES.filter((list) => filter[`${list}ListChanged`] === true);
    const uris = (await Promise.all([...new Set(wanted)].map((uri) => this.#subscribe(uri, request)))).flat();

    const honoured: JsonObject = Object.fromEntries(lists.map((list) => [`${list}ListChanged`, true]));
    if (uris.length > 0) honoured.resourceSubscriptions = uris;
    tell(request, "notifications/subscriptions/acknowledged", { notifications: honoured });
    await new Promise<void>((resolve) => {
      const end = (): void => {
        this.#open.delete(listener);
        resolve();
      };
      const listener = { request, changes: lists.map((list) => `notifications/${list}/list_changed`), uris, end };
      this.#open.add(listener);
      request.cancellation.onCancel(end);
    });
    for (const uri of uris) if (this.#count(uri, -1) === 0) void this.#ask("resources/unsubscribe", { uri }, request);
    return { result: { _meta: { [Meta.subscriptionId]: request.id } } };
  }

  publish(method: string, params: JsonObject = {}): void {
    const updated = method === "notifications/resources/updated" ? String(params.uri) : undefined;
    for (const { request, changes, uris } of this.#open) {
      const isWanted = updated === undefined ? changes.includes(method) : uris.some((uri) => covers(uri, updated));
      if (isWanted) tell(request, method, params);
    }
  }

  endAll(): void {
    for (const { end } of this.#open) end();
  }

  /** Each listener's URI is judged, though another has it already. Gives it back if it is honoured. */
  async #subscribe(uri: string, request: Incoming): Promise<string[]> {
    this.#count(uri, 1);
    if ("result" in (await this.#ask("resources/subscribe", { uri }, request))) return [uri];
    this.#count(uri, -1);
    return [];
  }

  #count(uri: string, change: number): number {
    const count = (this.#counts.get(uri) ?? 0) + change;
    if (count === 0) this.#counts.delete(uri);
    else this.#counts.set(uri, count);
    return count;
  }
}

function tell({ id, sender, cancellation }: Incoming, method: string, params: JsonObject): void {
  const _meta = { ...(isObject(params._meta) && params._meta), [Meta.subscriptionId]: id };
  if (cancellation.reason === undefined) sender.notify(method, { ...params, _meta });
}

/** An update may be to a part of what was subscribed to. */
function covers(subscribed: string, updated: string): boolean {
  const [whole, part] = [splitUri(subscribed), splitUri(updated)];
  if (whole.serverPrefix !== part.serverPrefix || !part.uri.startsWith(whole.uri)) return false;
  return whole.uri.endsWith("/") || /^(?:$|[/?#])/.test(part.uri.slice(whole.uri.length));
}
