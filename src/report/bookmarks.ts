import type { LogFile } from "../audit/files.js";
import { readLinesBackwards } from "../audit/lines.js";
import { type LoggedRecord, toRecord } from "../audit/read.js";

/** Where a record ends, in the log's files laid end to end. It costs far less to hold than the record. */
export type Bookmark = number;

export interface MarkedRecord extends LoggedRecord {
  readonly bookmarks: readonly Bookmark[];
}

export function withBookmark(record: LoggedRecord, bookmark: Bookmark): MarkedRecord {
  return Object.assign(record, { bookmarks: [bookmark] });
}

/** Gives undefined if the log has been cut meanwhile. */
export function readBookmark(files: readonly LogFile[], bookmark: Bookmark): MarkedRecord | undefined {
  let end = bookmark;
  for (const file of files) {
    if (end <= file.size) {
      const [line] = readLinesBackwards(file, end);
      const record = line && toRecord(line.bytes.toString());
      return record && withBookmark(record, bookmark);
    }
    end -= file.size;
  }
  return undefined;
}
