import { basename } from "node:path";
import { isObject, type JsonObject } from "../util/json-value.js";
import { ArchivedFile } from "./archived-file.js";
import type { ChainStatus, Problem } from "./chain-status.js";
import type { PlacedLink } from "./links.js";
import type { LogFile } from "./log-file.js";
import { rotatedPath } from "./paths.js";

/**
 * Tells why a log begins with a later segment than its first. There are two good reasons: `audit.keep_days`, which the
 * chain records, and release 0.1.0, which kept only two files and did not number them.
 */
export class StartCheck {
  expired: ChainStatus["expired"];
  #first: PlacedLink | undefined;
  #file: LogFile | undefined;
  #files = 0;
  #records = 0;
  #lacksNumberedSegment = false;

  addFile(file: LogFile): void {
    if (file !== this.#file) this.#files++;
    this.#file = file;
  }

  /** `fields` is needed for the first record of a segment, and for `records_expired`. */
  addRecord(record: PlacedLink, fields: JsonObject | undefined): void {
    this.#first ??= record;
    // After a gap in the chain, too few files say nothing about its start.
    const hasNoGap = record.link.seq === this.#first.link.seq + this.#records++;
    if (hasNoGap && typeof fields?.segment === "number" && fields.segment > this.#files)
      this.#lacksNumberedSegment = true;
    if (fields?.event !== "records_expired" || !isObject(fields.details)) return;
    const { through_seq, keep_days } = fields.details;
    if (typeof through_seq !== "number" || typeof keep_days !== "number") return;
    if (through_seq >= (this.expired?.through_seq ?? 0)) this.expired = { through_seq, keep_days };
  }

  get endsWithRotatedFile(): boolean {
    return this.#file?.isRotated === true;
  }

  problem(): Problem | undefined {
    if (this.#file instanceof ArchivedFile) {
      return { kind: "removed", message: "the log's newest files are missing: it ends with an archived segment" };
    }
    if (!this.#first?.link.rotated) return undefined;
    const { link, place } = this.#first;
    const cause = this.#findCause(link.seq, place.file);
    return cause === undefined
      ? undefined
      : { kind: "removed", place, message: `the records before record ${link.seq} are missing: ${cause}` };
  }

  #findCause(seq: number, file: string): string | undefined {
    if (this.expired !== undefined) {
      const { through_seq } = this.expired;
      return seq - 1 <= through_seq ? undefined : `audit.keep_days deleted only those up to record ${through_seq}`;
    }
    const isCurrentFile = this.#files === 1 && !file.endsWith(rotatedPath(""));
    if (isCurrentFile) return `this file continues ${basename(rotatedPath(file))}, which is gone or holds no chain`;
    return this.#lacksNumberedSegment ? "an older segment is gone, and audit.keep_days did not delete it" : undefined;
  }
}
