import { hash } from "node:crypto";
import type { OnStateProblem } from "../state/folder.js";
import { Journal } from "../state/journal.js";
import { SESSION_MS, type SessionFile } from "../state/session-file.js";
import { attempt } from "../util/errors.js";
import { isObject } from "../util/json-value.js";
import { getOrMake } from "../util/lazy.js";

/** A call's place in the queue of one counter. Without a counter, the call gives all of its places up. */
interface Ticket {
  readonly callId: string;
  readonly counter?: string;
  readonly expires: number;
}

/**
 * Counts calls for `max_calls`. A call takes its place when it is first judged, and gives it up if it is stopped.
 * So calls that are judged side by side cannot all find room.
 */
export class CallCounts {
  /** For each counter, when each call's place expires, oldest first. */
  readonly #queues = new Map<string, Map<string, number>>();
  readonly #journal: Journal<Ticket> | undefined;
  /** For a proxy's call that is being judged: the counts of the client's session that it is also in. */
  readonly #shared = new Map<string, CallCounts>();

  /** Where several processes judge one session, the order of the lines beside its `file` is that of the calls. */
  constructor(saved?: { readonly file: SessionFile; readonly onProblem: OnStateProblem }) {
    this.#journal = saved && new Journal(`${saved.file.folder}-counts`, isTicket, saved.onProblem);
  }

  isPastLimit(callId: string, name: string, max: number, seconds: number | undefined): boolean {
    const isPastShared = this.#shared.get(callId)?.isPastLimit(callId, name, max, seconds) ?? false;
    return this.#isPastOwnLimit(callId, name, max, seconds) || isPastShared;
  }

  share(callId: string, counts: CallCounts): void {
    this.#shared.set(callId, counts);
  }

  stopSharing(callId: string, hasRun: boolean): void {
    // At worst, a stopped call keeps its place.
    attempt(() => this.#shared.get(callId)?.settle(callId, hasRun));
    this.#shared.delete(callId);
  }

  #isPastOwnLimit(callId: string, name: string, max: number, seconds: number | undefined): boolean {
    const counter = hash("sha256", name).slice(0, 16);
    const now = Date.now();
    if (!this.#queueOf(counter).has(callId)) {
      const forEver = this.#journal ? SESSION_MS : Number.MAX_SAFE_INTEGER - now;
      this.#add({ callId, counter, expires: now + (seconds === undefined ? forEver : seconds * 1000) });
    }
    const queue = this.#queueOf(counter);
    let ahead = 0;
    for (const [other, expires] of queue) {
      if (other === callId) break;
      if (expires <= now) queue.delete(other);
      else if (queue.size <= max) break;
      else if (++ahead === max) return true;
    }
    return false;
  }

  /** A call that ran keeps its places. */
  settle(callId: string, hasRun: boolean): void {
    if (hasRun) return;
    const expiries = [...this.#queues.values()].flatMap((queue) => queue.get(callId) ?? []);
    if (expiries.length > 0) this.#add({ callId, expires: Math.max(...expiries) });
  }

  #add(ticket: Ticket): void {
    if (this.#journal?.append([ticket]) === false)
      throw new Error("The count of this session's calls cannot be saved.");
    for (const { callId, counter, expires } of this.#journal?.readNew() ?? [ticket]) {
      if (counter !== undefined) this.#queueOf(counter).set(callId, expires);
      else for (const queue of this.#queues.values()) queue.delete(callId);
    }
  }

  #queueOf(counter: string): Map<string, number> {
    return getOrMake(this.#queues, counter, () => new Map());
  }
}

function isTicket(line: unknown): line is Ticket {
  return isObject(line) && typeof line.callId === "string" && typeof line.expires === "number";
}
