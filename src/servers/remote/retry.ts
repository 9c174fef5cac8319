import { LONGEST_TIMER_MS } from "../../util/time.js";

const SHORTEST_WAIT_MS = 100;

/** The wait that a server asks for, made fit for a timer and for a loop. */
export function reconnectDelay(askedMs = 0): number {
  return Math.min(Math.max(askedMs, SHORTEST_WAIT_MS), LONGEST_TIMER_MS);
}

/** `Retry-After` is a number of seconds or a date. Undefined if it asks for no wait. */
export function parseRetryAfter(header = ""): number | undefined {
  const ms = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return ms > 0 ? reconnectDelay(ms) : undefined;
}
