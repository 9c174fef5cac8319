import type { ChainStatus } from "../audit/chain-status.js";
import type { LogFile } from "../audit/files.js";
import { type LogLine, logLines, parseObject, toRecord } from "../audit/read.js";
import { ChainCheck } from "../audit/verify.js";
import { type Bookmark, type MarkedRecord, readBookmark, withBookmark } from "./bookmarks.js";
import { type Call, CallJoiner, joinResult, repeatKey, wasRefused } from "./calls.js";
import type { Filter } from "./filter.js";
import { type Leak, Summary } from "./summary.js";

const CALLS_PER_BATCH = 64;

/** Where a value was read, and where it was sent. */
export interface LeakPath extends Leak {
  readonly count: number;
  /** Missing if that call has been rotated away. */
  readonly source: Call | undefined;
}

interface ReportScope {
  readonly log: string;
  /** As typed; empty if there are none. They do not apply to the chain. */
  readonly filters: string;
}

export interface Report extends ReportScope {
  readonly chain: ChainStatus;
  readonly summary: Summary;
  readonly leaks: readonly LeakPath[];
}

/** One pass over the log, which checks the chain and sums up the calls. */
export class ReportBuilder {
  readonly #files: readonly LogFile[];
  readonly #filter: Filter;
  readonly #scope: ReportScope;
  readonly #check = new ChainCheck();
  readonly #summary = new Summary();
  /** The forwarded calls, so that a leak's source can be read again. Arrays fill faster than a map. */
  readonly #forwarded = { ids: [] as string[], bookmarks: [] as Bookmark[] };

  constructor(files: readonly LogFile[], filter: Filter, scope: ReportScope) {
    this.#files = files;
    this.#filter = filter;
    this.#scope = scope;
  }

  run(onCall?: (call: Call) => void): Report {
    for (const call of this.calls()) onCall?.(call);
    return this.report();
  }

  /** Makes the pass, and yields each call or notice that passes the filter as soon as it is complete. */
  *calls(): Generator<Call> {
    const complete: Call[] = [];
    const joiner = new CallJoiner((call) => {
      if (!this.#filter(call)) return;
      this.#summary.add(call);
      complete.push(call);
    });
    let fileStart = 0;
    for (const file of this.#files) {
      for (const line of logLines(file)) {
        const record = this.#read(line, fileStart + line.end);
        if (record !== undefined) joiner.add(record);
        if (complete.length >= CALLS_PER_BATCH) yield* complete.splice(0);
      }
      fileStart += file.size;
    }
    joiner.finish();
    yield* complete;
  }

  /** Call it once `calls` has run to its end. */
  report(): Report {
    const groups = this.#summary.leaks.groups(({ call, detection }) => repeatKey(call) + detection.matched_source);
    const sources = this.#findCalls(new Set(groups.map(({ latest }) => latest.detection.source_call_id)));
    const leaks = groups.map(({ latest, count }) => ({
      ...latest,
      count,
      source: sources.get(latest.detection.source_call_id),
    }));
    return { ...this.#scope, chain: this.#check.finish(), summary: this.#summary, leaks };
  }

  /** Reads a call again. */
  recall(bookmarks: readonly Bookmark[]): Call | undefined {
    const [first, result] = bookmarks.map((bookmark) => readBookmark(this.#files, bookmark));
    return result === undefined ? first : joinResult(first, result);
  }

  #read(line: LogLine, bookmark: Bookmark): MarkedRecord | undefined {
    const json = line.bytes.toString();
    const parsed = parseObject(json);
    this.#check.add(line, parsed);
    const record = toRecord(json, parsed);
    if (record?.phase === "call" && !wasRefused(record) && record.call_id !== null) {
      this.#forwarded.ids.push(record.call_id);
      this.#forwarded.bookmarks.push(bookmark);
    }
    return record && withBookmark(record, bookmark);
  }

  #findCalls(wanted: ReadonlySet<string | undefined>): Map<string | undefined, Call | undefined> {
    const { ids, bookmarks } = this.#forwarded;
    const found = new Map<string | undefined, Call | undefined>();
    if (wanted.size === 0) return found;
    ids.forEach((id, at) => {
      if (wanted.has(id)) found.set(id, readBookmark(this.#files, bookmarks[at] as Bookmark));
    });
    return found;
  }
}
