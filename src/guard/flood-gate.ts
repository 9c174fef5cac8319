import type { Occasion } from "./occasion.js";
import type { Account } from "./recorder.js";

const RECORDS_PER_MINUTE = 600;
const MINUTE_MS = 60_000;
const MAX_REMEMBERED_NOTICES = 10_000;

/** Limits the records that a server can cause by itself, so that it cannot push the evidence out of the log. */
export class FloodGate {
  readonly #minutes = new Map<string, { readonly started: number; used: number }>();
  readonly #notices = new Set<string>();
  readonly #report: (text: string, server: string) => void;

  constructor(report: (text: string, server: string) => void) {
    this.#report = report;
  }

  /** Counts one more request or notice, and says whether it is within the server's share. */
  admits(server: string): boolean {
    const now = performance.now();
    const last = this.#minutes.get(server);
    const minute = last && now - last.started < MINUTE_MS ? last : { started: now, used: 0 };
    this.#minutes.set(server, minute);
    if (++minute.used === RECORDS_PER_MINUTE + 1) {
      const text = `server "${server}" sent over ${RECORDS_PER_MINUTE} requests or flagged notices in a minute; until it ends, its requests are refused and its notices not recorded`;
      this.#report(text, server);
    }
    return minute.used <= RECORDS_PER_MINUTE;
  }

  /** Lists are fetched again and again, so the same finding in a notice is worth only one record. */
  isNews({ server, scope }: Occasion, { detections }: Account): boolean {
    if (detections.length === 0) return false;
    const notice = scope + JSON.stringify(detections);
    if (this.#notices.has(notice) || !this.admits(server)) return false;
    if (this.#notices.size === MAX_REMEMBERED_NOTICES) this.#notices.clear();
    this.#notices.add(notice);
    return true;
  }
}
