import { Placeholders } from "../taint/placeholders.js";
import { TaintTracker } from "../taint/tracker.js";
import type { Inspected } from "./evaluation.js";
import { KnownSecrets } from "./known-secrets.js";
import { RateLimiter } from "./rate-limiter.js";

/** What has been read, masked, counted and allowed so far. Only `Guard.commit` changes it. */
export interface SessionState {
  readonly taint: TaintTracker;
  readonly placeholders: Placeholders;
  readonly knownSecrets: KnownSecrets;
  readonly rateLimiter: RateLimiter;
  /** The keys of the findings that the user has allowed for the rest of the session. */
  readonly approvals: Set<string>;
}

export function createSession(): SessionState {
  return {
    taint: new TaintTracker(),
    placeholders: new Placeholders(),
    knownSecrets: new KnownSecrets(),
    rateLimiter: new RateLimiter(),
    approvals: new Set(),
  };
}

/**
 * Remembers what a result holds. Its secrets count even if it is withheld, so that they never reach the log.
 * What the model would have to see in order to quote it counts only if it is delivered.
 */
export function rememberContent({ inspection, decisions, rules }: Inspected, session: SessionState): void {
  const { tainted, scanned, context } = inspection;
  if (!tainted) return;
  session.taint.remember(tainted, rules.taint);
  session.knownSecrets.remember(scanned, rules.scanner);
  if (decisions.some(({ action }) => action === "block")) return;
  for (const { text } of scanned.texts) session.placeholders.noteLiterals(text, context);
}
