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
  /** A session counts as quiet after this share of the idle time. */
  quietShare: 1 / 60,
  /** Of quiet sessions that have made one call at most. */
  singleUseSessions: 8,
} as const;
