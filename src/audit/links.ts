import { basename } from "node:path";
import { type Link, NO_LINES } from "./chain.js";
import type { Place, Problem } from "./chain-status.js";

export interface PlacedLink {
  readonly link: Link;
  readonly place: Place;
}

/** The unchained lines just before a record, in its file. */
export interface EarlierLines {
  readonly first: Place;
  readonly hash: string;
  readonly areNotedAsTorn: boolean;
}

/** Whether the oldest record may be the oldest. */
export function checkFirstLink({ link, place }: PlacedLink, earlier: EarlierLines | undefined): Problem | undefined {
  if (link.seq === 1 && link.prevHash === (earlier?.hash ?? NO_LINES)) return undefined;
  if (link.seq === 1 && link.prevHash !== NO_LINES) {
    const message = "the lines before record 1 are not those that were there when the chain began";
    return { kind: "edited", place: earlier?.first ?? place, message };
  }
  // Whether whole segments may be missing is for `StartCheck` to say.
  if (link.seq > 1 && !link.rotated) {
    const message = `the records before record ${link.seq} are missing: no rotation began a file here`;
    return { kind: "removed", place, message };
  }
  if (earlier === undefined || earlier.areNotedAsTorn) return undefined;
  return { kind: "inserted", place: earlier.first, message: `nothing came before record ${link.seq} in this file` };
}

/** Whether a record follows from the one before it. Both match their own hashes. */
export function checkNextLink(previous: PlacedLink, { link, place }: PlacedLink): Problem | undefined {
  const { seq, hash, prevHash } = previous.link;
  if (link.seq === seq + 1) {
    if (link.prevHash === hash) return undefined;
    const message = `record ${seq} is not the one that record ${link.seq} was chained to: one of them was rehashed`;
    return { kind: "edited", place: previous.place, seq, message };
  }
  if (link.seq > seq) {
    const missing = link.seq === seq + 2 ? `record ${seq + 1} is` : `records ${seq + 1} to ${link.seq - 1} are`;
    return { kind: "removed", place, seq: seq + 1, message: `${missing} missing before this line` };
  }
  if (link.seq === 1 && place.file !== previous.place.file) {
    const message = `the chain begins again here: the files that followed record ${seq} are missing`;
    return { kind: "removed", place, seq: seq + 1, message };
  }
  if (link.prevHash === prevHash && link.hash !== hash) {
    const message = `this line and the next both claim to be record ${seq}`;
    return { kind: "inserted", place: previous.place, seq, message };
  }
  return { kind: "inserted", place, seq: link.seq, message: `record ${link.seq} cannot follow record ${seq}` };
}

/** The record that should have come at the first problem has turned up at `found`, which shows what happened. */
export function reconsider(problem: Problem, found: PlacedLink): Problem {
  const where = `record ${found.link.seq} belongs here, but is at ${basename(found.place.file)} line ${found.place.line}`;
  if (problem.kind === "removed") return { ...problem, kind: "reordered", message: where };
  return { ...problem, kind: "inserted", message: `this line is no part of the chain: ${where}` };
}
