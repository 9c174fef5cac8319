import type { AuditFields } from "./audit-fields.js";
import { fullNameOf, type Message, phaseOf } from "./message.js";

const RECORDS_PER_MINUTE = 600;
const MINUTE_MS = 60_000;
const MAX_REMEMBERED_NOTICES = 10_000;

/** Called once a minute at most, when a server passes its limit. */
type OnFlood = (text: string, server: string) => void;

/** Limits the records that a server can cause by itself, so that it cannot bury the evidence in the log. */
export class RateLimiter {
  readonly #minutes = new Map<string, { readonly started: number; used: number }>();
  readonly #notices = new Set<string>();

  /** False for a server's request that is past the limit. */
  hasRoomFor(message: Message): boolean {
    return !isServerRequest(message) || this.#minuteOf(message.call.server).used < RECORDS_PER_MINUTE;
  }

  count(message: Message, onFlood: OnFlood): void {
    if (isServerRequest(message)) this.#use(message.call.server, onFlood);
  }

  /** Lists are fetched again and again, so a notice gets a record only for a finding that it has not had before. */
  shouldRecord(message: Message, { detections }: AuditFields, onFlood: OnFlood): boolean {
    if (phaseOf(message) !== "notice") return true;
    if (detections.length === 0) return false;
    const notice = fullNameOf(message.call) + JSON.stringify(detections);
    if (this.#notices.has(notice) || !this.#use(message.call.server, onFlood)) return false;
    if (this.#notices.size === MAX_REMEMBERED_NOTICES) this.#notices.clear();
    this.#notices.add(notice);
    return true;
  }

  /** Says whether this use was within the limit. */
  #use(server: string, onFlood: OnFlood): boolean {
    const minute = this.#minuteOf(server);
    this.#minutes.set(server, minute);
    minute.used++;
    if (minute.used === RECORDS_PER_MINUTE + 1) {
      const text = `server "${server}" sent over ${RECORDS_PER_MINUTE} requests or flagged notices in a minute; until it ends, its requests are refused and its notices not recorded`;
      onFlood(text, server);
    }
    return minute.used <= RECORDS_PER_MINUTE;
  }

  #minuteOf(server: string): { readonly started: number; used: number } {
    const now = performance.now();
    const last = this.#minutes.get(server);
    return last && now - last.started < MINUTE_MS ? last : { started: now, used: 0 };
  }
}

function isServerRequest({ kind }: Message): boolean {
  return kind === "sampling" || kind === "elicitation";
}
