import { basename } from "node:path";
import { type Head, linkOf } from "../audit/chain.js";
import { identify } from "../audit/follow.js";
import type { LogFile } from "../audit/log-file.js";
import { type LoggedRecord, type LogLine, parseObject, toRecord } from "../audit/read.js";

/** With their attributes these come to about 1 MB, which is what nginx lets through by default. */
const MAX_RECORDS = 500;
const MAX_LENGTH = 512 * 1024;

/** A record, and where it lies. */
export interface BatchItem {
  readonly record: LoggedRecord;
  /** The Python original's records have none. */
  readonly head: Head | undefined;
  readonly file: string;
  readonly end: number;
}

export interface BatchEvents {
  note(text: string): void;
  /** For records that will never reach the collector. */
  loss(text: string): void;
}

/** Cuts lines into requests, and tells of what is missing between them. */
export class Batcher {
  /** The number of the record before the next line, if that is known. */
  lastSeq: number | null = null;
  readonly #events: BatchEvents;
  readonly #since: number | undefined;
  #file: { readonly file: LogFile; readonly id: string } | undefined;

  constructor(events: BatchEvents, since: number | undefined) {
    this.#events = events;
    this.#since = since;
  }

  *cut(lines: Iterable<LogLine>): Generator<BatchItem[]> {
    let batch: BatchItem[] = [];
    let length = 0;
    for (const line of lines) {
      const entry = this.#read(line);
      if (entry === undefined) continue;
      batch.push(entry);
      length += line.bytes.length;
      if (batch.length < MAX_RECORDS && length < MAX_LENGTH) continue;
      yield batch;
      [batch, length] = [[], 0];
    }
    if (batch.length > 0) yield batch;
  }

  #read({ bytes, file, end }: LogLine): BatchItem | undefined {
    const json = bytes.toString();
    const fields = parseObject(json);
    const record = toRecord(json, fields);
    if (fields === undefined || record === undefined) {
      const place = `${basename(file.path)}, just before byte ${end}`;
      if (file.damage === undefined) this.#events.note(`Skipped a torn or unreadable line: ${place}.`);
      else this.#events.loss(`Skipped a part of the log that cannot be read: ${place} (${file.damage}).`);
      return undefined;
    }
    const { lastSeq } = this;
    this.lastSeq = record.seq;
    if (lastSeq !== null && record.seq !== null && record.seq > lastSeq + 1) {
      this.#events.loss(`Records ${lastSeq + 1} to ${record.seq - 1} are no longer in the log, and were not sent.`);
    }
    if (this.#since !== undefined && Date.parse(record.ts) < this.#since) return undefined;
    if (this.#file?.file !== file) this.#file = { file, id: identify(file) };
    return { record, head: linkOf(fields), file: this.#file.id, end };
  }
}
