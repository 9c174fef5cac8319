import { setTimeout as sleep } from "node:timers/promises";
import { fetchPages } from "../servers/pages.js";
import type { Server } from "../servers/server.js";
import { isObject } from "../util/json-value.js";
import { Cancellation } from "../wire/cancellation.js";
import { stringifyJson } from "../wire/json.js";
import { LISTS, type ListKind } from "./lists.js";
import { type JudgedDefinition, type ListSource, validate } from "./validate.js";

/** A server that announces changes without a break is asked only this often, after the first few times. */
const CALM_MS = 250;
const FREE_ANNOUNCEMENTS = 10;

export interface ListingOwner extends ListSource {
  readonly server: Server;
  listChanged(kind: ListKind, isAnnounced: boolean): void;
}

/** One list of one server, kept in step with the server and with the guard's rules. */
export class Listing {
  entries: readonly JudgedDefinition[] = [];
  isLoaded = false;
  /** Why the latest fetch gave nothing, if it failed. */
  failure: string | undefined;
  /** True once someone has asked for it. Until then it is not fetched. */
  isWanted = false;
  /** The update under way, and when it began. */
  update: { readonly done: Promise<void>; since: number } | undefined;

  readonly #kind: ListKind;
  readonly #owner: ListingOwner;
  #items: readonly unknown[] = [];
  #itemsText = "[]";
  #fetching = new Cancellation();
  /** False if validation failed for a passing cause, such as a full disk. Then even an unchanged list is validated again. */
  #isValidated = true;
  #needsFetch = false;
  #needsValidation = false;
  /** Set until the owner has been told of the latest announcement. */
  #hasAnnouncement = false;
  #announcements = { count: 0, last: 0 };

  constructor(kind: ListKind, owner: ListingOwner) {
    this.#kind = kind;
    this.#owner = owner;
  }

  /** The names that the server listed, hidden and malformed ones too. */
  get offeredNames(): string[] {
    return [...new Set(this.#items.filter(isObject).flatMap(({ name }) => (typeof name === "string" ? name : [])))];
  }

  /** Fetches it again, unless that is under way and has taken less than `patienceMs`. */
  refresh(patienceMs: number): void {
    this.isWanted = true;
    if (this.update && performance.now() - this.update.since < patienceMs) return;
    if (this.update) this.update.since = performance.now();
    this.#fetching.cancel("There was no answer in time.");
    this.#schedule(true);
  }

  /** The server has started or restarted. */
  reload(): void {
    if (this.isWanted) this.#schedule(true);
  }

  /** The server says that it changed. A fetch under way may be out of date already. */
  invalidate(): void {
    const now = performance.now();
    this.#announcements = {
      count: now - this.#announcements.last < 4 * CALM_MS ? this.#announcements.count + 1 : 1,
      last: now,
    };
    this.isWanted = true;
    this.#hasAnnouncement = true;
    this.#schedule(true);
  }

  /** Shows `items` until the server gives its own list. */
  async standIn(items: readonly unknown[]): Promise<void> {
    this.#take(items);
    await this.#validate();
  }

  revalidate(): void {
    if (this.#items.length > 0) this.#schedule(false);
  }

  clear(): void {
    if (this.#items.length === 0) return;
    this.#take([]);
    this.#schedule(false);
  }

  #schedule(fetch: boolean): void {
    if (fetch) this.#needsFetch = true;
    else this.#needsValidation = true;
    this.update ??= { done: this.#work(), since: performance.now() };
  }

  async #work(): Promise<void> {
    do {
      if (this.#needsFetch) await this.#fetch();
      if (this.#needsValidation) await this.#validate();
    } while (this.#needsFetch || this.#needsValidation);
    this.update = undefined;
    if (this.#hasAnnouncement) this.#report();
  }

  async #fetch(): Promise<void> {
    const { server, problem } = this.#owner;
    const { method, capability } = LISTS[this.#kind];
    if (this.#announcements.count > FREE_ANNOUNCEMENTS && performance.now() - this.#announcements.last < CALM_MS) {
      await sleep(CALM_MS);
    }
    this.#needsFetch = false;
    if (!server.isReady) return;
    const fetching = new Cancellation();
    this.#fetching = fetching;
    const pages = server.offers(capability) ? await fetchPages(server, method, this.#kind, fetching) : { items: [] };
    if (!server.isReady || fetching.reason !== undefined) return;
    if (pages.problem) problem(pages.problem);
    this.failure = pages.items.length === 0 ? pages.problem : undefined;
    // A list that could not be fetched at all is not an empty one.
    if (!this.failure) this.#take(pages.items);
    this.isLoaded = true;
  }

  #take(items: readonly unknown[]): void {
    const text = stringifyJson(items);
    if (text === this.#itemsText && this.#isValidated) return;
    this.#items = items;
    this.#itemsText = text;
    this.#needsValidation = true;
  }

  async #validate(): Promise<void> {
    this.#needsValidation = false;
    const items = this.#items;
    const entries = await validate(this.#kind, items, this.#owner).catch((error: Error) => {
      this.#owner.problem(`has its ${this.#kind} hidden, because they could not be checked: ${error.message}`);
      return [];
    });
    // The server's own list may have overtaken a stand-in.
    if (items !== this.#items) return;
    this.entries = entries;
    this.#isValidated =
      this.entries.length > 0 && this.entries.every(({ verdict }) => verdict.allowed || verdict.decisions.length > 0);
    this.#report();
  }

  #report(): void {
    this.#hasAnnouncement = false;
    this.#owner.listChanged(this.#kind, this.#announcements.count > 0);
  }
}
