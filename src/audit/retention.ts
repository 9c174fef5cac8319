import { rm } from "node:fs/promises";
import { DAY_MS } from "../util/time.js";
import { compressedPath, lastRecord, listSegments, type Segment } from "./archive.js";
import { ArchivedFile } from "./archived-file.js";
import { removeDrafts } from "./compress.js";
import type { EventFacts } from "./event.js";

/** Deletes the oldest segments, as far as all their records are older than `keepDays`, once `record` has said so. */
export async function expireSegments(
  log: string,
  keepDays: number,
  record: (facts: EventFacts) => Promise<void>,
): Promise<void> {
  const cutoff = Date.now() - keepDays * DAY_MS;
  const expired: Segment[] = [];
  let throughSeq = 0;
  for (const segment of listSegments(log)) {
    // A name is easily changed, so the records have to agree with it.
    const last = segment.endsAt < cutoff ? lastRecord(new ArchivedFile(segment)) : undefined;
    if (last === undefined || last.time >= cutoff) break;
    expired.push(segment);
    throughSeq = last.seq ?? throughSeq;
  }
  if (expired.length === 0) return;

  await record({
    event: "records_expired",
    summary: `Deleted the records up to number ${throughSeq}, as audit.keep_days is ${keepDays}`,
    details: { through_seq: throughSeq, keep_days: keepDays, segments: expired.length },
  });
  for (const segment of expired) {
    // In this order, a compression that is under way cannot bring the segment back.
    await rm(segment.path, { force: true });
    await removeDrafts(segment);
    await rm(compressedPath(segment), { force: true });
  }
}
