import { basename } from "node:path";
import { type LogFile, withLog } from "../audit/files.js";
import { followLog } from "../audit/follow.js";
import { findLast, type LogLine, logLines, type Stretch, toRecord } from "../audit/read.js";
import { withDetails } from "../report/events.js";
import type { Filter } from "../report/filter.js";
import { OpenCalls } from "../report/open-calls.js";
import { batch, print } from "../report/output.js";
import { createRecordFormatter, formatUnanswered } from "../report/record-text.js";
import { printable, printableJson } from "../util/printable.js";
import { findLog } from "./locate.js";
import {
  describeEmptyLog,
  describeFilter,
  type FilterOptions,
  isEmptyLog,
  readFilter,
  readSince,
} from "./log-options.js";

const RECORDS_BEFORE_FOLLOWING = 20;

interface TailOptions extends FilterOptions {
  readonly follow: boolean;
  readonly lines?: number;
  readonly json?: boolean;
}

export async function tail(options: TailOptions): Promise<void> {
  const path = await findLog(options);
  const filter = readFilter(options);
  const view = new View(filter, options.json === true);
  const count = options.lines ?? (options.follow ? RECORDS_BEFORE_FOLLOWING : undefined);
  const findStart = (files: readonly LogFile[]): Stretch[] => {
    if (isEmptyLog(files)) view.note(describeEmptyLog(path));
    return count === undefined ? files.map((file) => ({ file, from: 0 })) : findLast(files, count, filter);
  };

  const since = readSince(options);
  if (options.follow) return print(follow(followLog(path, findStart, since), view));
  const show = async (files: readonly LogFile[]): Promise<void> => {
    await print(view.show(linesOf(findStart(files))));
    await print(view.unanswered());
  };
  await withLog(path, show, since);
  const filters = describeFilter(options);
  if (view.isBlank && filters !== "") view.note(`No record matches ${filters}.`);
}

function* linesOf(stretches: readonly Stretch[]): Generator<LogLine> {
  for (const { file, from } of stretches) yield* logLines(file, from);
}

async function* follow(looks: AsyncIterable<Iterable<LogLine>>, view: View): AsyncGenerator<string> {
  for await (const lines of looks) yield* batch(view.show(lines));
}

/** Turns lines into output. With `--json`, standard output holds records and nothing else. */
class View {
  isBlank = true;
  readonly #filter: Filter;
  readonly #json: boolean;
  readonly #format = createRecordFormatter();
  readonly #open = new OpenCalls();
  #lastSeq: number | null = null;

  constructor(filter: Filter, json: boolean) {
    this.#filter = filter;
    this.#json = json;
  }

  *show(lines: Iterable<LogLine>): Generator<string> {
    for (const line of lines) {
      const record = toRecord(line.bytes.toString());
      if (record === undefined) {
        yield* this.#remark(`Skipped a torn or unreadable line: ${describePlace(line)}.`);
        continue;
      }
      if (this.#lastSeq !== null && record.seq !== null && record.seq > this.#lastSeq + 1) {
        yield* this.#remark(`Records between ${this.#lastSeq} and ${record.seq} are no longer in the log.`);
      }
      this.#lastSeq = record.seq;
      if (record.event === "run_end") yield* this.unanswered(record.session_id);
      if (!this.#filter(this.#open.track(record))) continue;
      this.isBlank = false;
      yield this.#json ? `${printableJson(record.json)}\n` : this.#format(withDetails(record));
    }
  }

  /** Names the calls, of one session or of all, that are still without a result. */
  unanswered(session?: string): string[] {
    const calls = this.#open.abandon(session);
    return this.#json ? [] : calls.filter(this.#filter).map(formatUnanswered);
  }

  note(text: string): void {
    this.isBlank = false;
    if (this.#json) console.error(text);
    else console.log(text);
  }

  /** Unlike a note, this is printed in order with the records. */
  *#remark(text: string): Generator<string> {
    if (this.#json) console.error(text);
    else yield `${text}\n`;
  }
}

function describePlace({ file, number, end }: LogLine): string {
  return `${printable(basename(file.path))} ${number === undefined ? `just before byte ${end}` : `line ${number}`}`;
}
