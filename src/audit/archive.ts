import { fstatSync } from "node:fs";
import { join } from "node:path";
import { readLinesBackwards } from "./lines.js";
import type { LogFile, OpenFile } from "./log-file.js";
import { archiveFolder, namesIn } from "./paths.js";
import { toRecord } from "./read.js";

/** A segment's number, and the time of its last record: `000012-20270131T093000.000Z.jsonl`. */
const NAME = /^((\d+)-(\d{4})(\d\d)(\d\dT\d\d)(\d\d)(\d\d\.\d{3}Z)\.jsonl)(\.gz)?$/;

export interface Segment {
  readonly number: number;
  /** Where it lies until it has been compressed. */
  readonly path: string;
  readonly endsAt: number;
}

/** Oldest first. */
export function listSegments(log: string, names = listArchive(log)): Segment[] {
  const segments = new Map<string, Segment>();
  for (const name of names) {
    const [, plain, number, year, month, dayAndHour, minute, second] = NAME.exec(name) ?? [];
    if (plain === undefined) continue;
    const endsAt = Date.parse(`${year}-${month}-${dayAndHour}:${minute}:${second}`);
    segments.set(plain, { number: Number(number), path: join(archiveFolder(log), plain), endsAt });
  }
  return [...segments.values()].sort((a, b) => a.number - b.number);
}

export function compressedPath({ path }: Segment): string {
  return `${path}.gz`;
}

export function nextSegmentNumber(log: string): number {
  return listArchive(log).reduce((highest, name) => Math.max(highest, Number.parseInt(name, 10) || 0), 0) + 1;
}

/** A listing can miss a segment that is being compressed, under both of its names. It cannot do so twice. */
export function listArchive(log: string): string[] {
  return [...new Set([...namesIn(archiveFolder(log)), ...namesIn(archiveFolder(log))])];
}

/** The name that a file takes in the archive. */
export function nameSegment(log: string, file: OpenFile): string {
  const time = new Date(lastRecord(file)?.time ?? fstatSync(file.fd).mtimeMs).toISOString().replace(/[-:]/g, "");
  return `${String(nextSegmentNumber(log)).padStart(6, "0")}-${time}.jsonl`;
}

export function lastRecord(file: LogFile): { readonly seq: number | null; readonly time: number } | undefined {
  for (const { bytes } of readLinesBackwards(file)) {
    const record = toRecord(bytes.toString());
    const time = Date.parse(record?.ts ?? "");
    if (record !== undefined && !Number.isNaN(time)) return { seq: record.seq, time };
  }
  return undefined;
}
