const MIB = 1024 * 1024;

/** Listed in docs/serve.md. The number of sessions and their idle time are flags. */
export const LIMITS = {
  connections: 2048,
  openRequests: 1024,
  requestsOfSession: 256,
  batchMembers: 256,
  /** Of all the bodies that are arriving at one time. */
  arrivingBytes: 256 * MIB,
  /** Of one stream's events. */
  unreadBytes: 16 * MIB,
  /** Of one session, while it has no stream open. */
  heldMessages: 100,
  headersMs: 10_000,
  bodyMs: 120_000,
  /** A connection that takes nothing for this long is closed. */
  stalledMs: 60_000,
  keepAliveMs: 15_000,
  /** When there is no room for a new session, one that has been idle for this long gives way. */
  givesWayMs: 30_000,
} as const;
