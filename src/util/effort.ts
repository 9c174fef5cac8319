/**
 * Counts the work that a message takes, so that a thread which others wait for can give it up in time. One unit is
 * about a microsecond. Work is counted, not timed, so a busy machine treats a message as a quiet one does.
 */
let left = Number.POSITIVE_INFINITY;

/** Called before a piece of work, or for work that it makes certain. Outside `withinEffort` it does nothing. */
export function exert(units: number): void {
  left -= units;
  if (left < 0) throw new RangeError("This takes more effort than was allowed.");
}

/** For work that this thread cannot do at all. Outside `withinEffort` it is an ordinary failure. */
export function giveUp(reason: string): never {
  if (Number.isFinite(left)) left = -1;
  throw new Error(reason);
}

/** Gives undefined if `work` takes more than `units`. It may be broken off anywhere, so it must change nothing. */
export function withinEffort<Result>(units: number, work: () => Result): Result | undefined {
  left = units;
  try {
    const result = work();
    // The work may have caught the error itself.
    return left < 0 ? undefined : result;
  } catch (error) {
    if (left < 0) return undefined;
    throw error;
  } finally {
    left = Number.POSITIVE_INFINITY;
  }
}
