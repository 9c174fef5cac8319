import { isObject, type JsonObject } from "../util/json-value.js";
import { type Head, LinesDigest, linkOf, matchesHash, NO_LINES, readLink } from "./chain.js";
import { addOccurrences, type ChainStatus, type Occurrences, type Place, type Problem } from "./chain-status.js";
import { checkFirstLink, checkNextLink, type EarlierLines, type PlacedLink, reconsider } from "./links.js";
import type { LogFile } from "./log-file.js";
import { type LogLine, logLines, parseObject } from "./read.js";
import { StartCheck } from "./start-check.js";

const OUR_FIELDS = ["v", "seq", "prev_hash", "hash", "call_id", "phase", "targets", "duration_ms"];
/** Begins both `records_missing` and `records_expired`. */
const RECORDS_EVENT = Buffer.from('"event":"records_');

/** Unchained lines in one file, which the next record has to vouch for. */
interface Gap {
  readonly first: Place;
  readonly digest: LinesDigest;
  unreadable?: Occurrences;
  terminated?: boolean;
}

export function verifyLog(files: readonly LogFile[], anchor?: Head): ChainStatus {
  const check = new ChainCheck(anchor);
  for (const file of files) for (const line of logLines(file)) check.add(line);
  return check.finish();
}

/** Checks the chain line by line, oldest first. */
export class ChainCheck {
  readonly #anchor: Head | undefined;
  readonly #found: ChainStatus = { status: "unchained", records: 0, later_problems: 0 };
  readonly #start = new StartCheck();
  #last: PlacedLink | undefined;
  #gap: Gap | undefined;
  /** The hash that the chain had reached at the first problem. */
  #looseEnd: string | undefined;
  #hashAtAnchor: string | undefined;

  constructor(anchor?: Head) {
    this.#anchor = anchor;
  }

  /** A caller that has parsed the line can spare a second parse. */
  add(line: LogLine, parsed?: JsonObject): void {
    const place = { file: line.file.path, line: line.number ?? 0 };
    if (this.#gap !== undefined && this.#gap.first.file !== place.file) this.#closeGap(false);
    const link = parsed === undefined ? readLink(line.bytes) : linkOf(parsed);
    this.#start.addFile(line.file);
    if (line.file.followsSkipped) this.#found.partial = true;
    if (link !== undefined) this.#addChained(line, { link, place }, parsed);
    else if (line.file.damage === undefined)
      this.#addUnchained(line, place, parsed ?? parseObject(line.bytes.toString()));
    else this.#report({ kind: "damaged", place, message: `this segment cannot be read: ${line.file.damage}` });
  }

  finish(): ChainStatus {
    const found = this.#found;
    this.#closeGap(this.#gap?.terminated === false);
    if (this.#last !== undefined) found.head = { seq: this.#last.link.seq, hash: this.#last.link.hash };
    if (this.#last !== undefined && this.#start.endsWithRotatedFile) found.newest_file_missing = true;
    this.#checkStart();
    if (this.#anchor !== undefined) this.#checkAnchor(this.#anchor);
    if (found.problem !== undefined) found.status = "broken";
    else if (found.head !== undefined) found.status = "intact";
    return found;
  }

  #addChained({ bytes }: LogLine, record: PlacedLink, parsed: JsonObject | undefined): void {
    const { link, place } = record;
    const found = this.#found;
    const earlier = this.#gap && describeGap(this.#gap, bytes);
    this.#closeGap(earlier?.areNotedAsTorn === true);

    if (!matchesHash(bytes, link)) this.#reportEdit(place, "does not match its hash");
    else if (this.#last === undefined) this.#report(checkFirstLink(record, earlier));
    else if (found.problem !== undefined && link.prevHash === this.#looseEnd) {
      found.problem = reconsider(found.problem, record);
      this.#looseEnd = undefined;
    } else this.#report(checkNextLink(this.#last, record));

    const fields =
      parsed ?? (link.rotated || bytes.includes(RECORDS_EVENT) ? parseObject(bytes.toString()) : undefined);
    if (fields?.event === "records_missing") found.records_missing = addOccurrences(found.records_missing, place);
    this.#start.addRecord(record, fields);
    if (link.seq === this.#anchor?.seq) this.#hashAtAnchor = link.hash;
    if (link.seq - 1 === this.#anchor?.seq) this.#hashAtAnchor ??= link.prevHash;
    found.first_seq ??= link.seq;
    found.records++;
    this.#last = record;
  }

  #addUnchained({ bytes, terminated }: LogLine, place: Place, parsed: JsonObject | undefined): void {
    if (parsed !== undefined && OUR_FIELDS.some((field) => field in parsed)) {
      this.#closeGap(false);
      this.#reportEdit(place, "has had its hash stripped or moved");
    } else if (parsed !== undefined && this.#last !== undefined) {
      const message = "a record without a hash lies inside the chain (is the Python original still writing here?)";
      this.#report({ kind: "inserted", place, message });
    } else {
      this.#gap ??= { first: place, digest: new LinesDigest() };
      this.#gap.digest.add(bytes);
      this.#gap.terminated = terminated;
      if (parsed === undefined) this.#gap.unreadable = addOccurrences(this.#gap.unreadable, place);
      else this.#found.unchained = addOccurrences(this.#found.unchained, place);
    }
  }

  // Excusing a torn line hides nothing: the records on either side of it must still link up.
  #closeGap(isExcused: boolean): void {
    const lines = this.#gap?.unreadable;
    this.#gap = undefined;
    if (lines === undefined) return;
    if (isExcused || this.#last === undefined) {
      this.#found.torn = addOccurrences(this.#found.torn, lines.first, lines.last, lines.count);
    } else this.#reportEdit(lines.first, "is unreadable, and the chain does not note it as torn");
  }

  // Only the whole log can excuse a late start. If it does not, that is the first problem.
  #checkStart(): void {
    const found = this.#found;
    if (this.#start.expired !== undefined) found.expired = this.#start.expired;
    const problem = found.partial || found.problem?.kind === "damaged" ? undefined : this.#start.problem();
    if (problem === undefined) return;
    if (found.problem !== undefined) found.later_problems++;
    found.problem = problem;
  }

  #checkAnchor({ seq, hash }: Head): void {
    const found = this.#found;
    if (this.#hashAtAnchor === hash) found.anchor = { seq, status: "matches" };
    else if (seq < (found.first_seq ?? 0) - 1) found.anchor = { seq, status: "rotated_away" };
    else if (this.#hashAtAnchor === undefined) {
      found.anchor = { seq, status: "cut" };
      const extent = found.head === undefined ? "holds no chain" : `ends at record ${found.head.seq}`;
      const message = `the log ${extent}, but had reached record ${seq} when the anchor was taken`;
      this.#report({ kind: "removed", seq: (found.head?.seq ?? 0) + 1, message });
    } else {
      found.anchor = { seq, status: "differs" };
      const message = `record ${seq} is not the one that was anchored: it, or one before it, has been replaced`;
      this.#report({ kind: "rewritten", seq, message });
    }
  }

  #reportEdit(place: Place, fault: string): void {
    const seq = this.#last && this.#last.link.seq + 1;
    this.#report({ kind: "edited", place, seq, message: `${seq ? `record ${seq}` : "this record"} ${fault}` });
  }

  #report(problem: Problem | undefined): void {
    if (problem === undefined) return;
    if (this.#found.problem === undefined) {
      this.#found.problem = problem;
      this.#looseEnd = this.#last?.link.hash ?? NO_LINES;
    } else this.#found.later_problems++;
  }
}

function describeGap({ first, digest }: Gap, nextLine: Buffer): EarlierLines {
  const hash = digest.hex();
  const next = parseObject(nextLine.toString());
  return {
    first,
    hash,
    areNotedAsTorn: next?.event === "torn_line" && isObject(next.details) && next.details.sha256 === hash,
  };
}
