import { createWriteStream, readFileSync, realpathSync, statSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { type LogFile, withLog } from "../audit/files.js";
import { ReportBuilder } from "../report/builder.js";
import { FailOnGate } from "../report/gate.js";
import { formatPage } from "../report/html/page.js";
import { formatJsonReport } from "../report/json.js";
import { print } from "../report/output.js";
import { CallReader } from "../report/reader.js";
import { formatReport } from "../report/text.js";
import { printable } from "../util/printable.js";
import { findLog } from "./locate.js";
import {
  describeEmptyLog,
  describeFilter,
  type FilterOptions,
  isEmptyLog,
  readFilter,
  readSince,
} from "./log-options.js";

interface ReportOptions extends FilterOptions {
  readonly json?: boolean;
  readonly html?: string;
  readonly failOn?: readonly string[];
}

/** Gives the exit status. */
export async function report(options: ReportOptions): Promise<number> {
  const log = await findLog(options);
  const scope = { log, filter: readFilter(options), filters: describeFilter(options) };
  const gate = options.failOn && new FailOnGate(options.failOn, scope.filter, options);
  const tell = options.json ? console.error : console.log;
  const show = async (files: readonly LogFile[]): Promise<void> => {
    const builder = (): ReportBuilder => new ReportBuilder(new CallReader(files, gate), scope);
    const isEmpty = isEmptyLog(files);
    if (isEmpty) tell(describeEmptyLog(log));
    if (options.html !== undefined) {
      refuseToOverwrite(options.html, files);
      // With --json the log is read twice, and --fail-on must count each call once.
      await writePage(options.html, formatPage(new CallReader(files, options.json ? undefined : gate), scope));
      tell(`Wrote ${printable(options.html)}`);
    }
    if (options.json) await print(formatJsonReport(builder()));
    else if (options.html === undefined) {
      const result = builder().run();
      if (!isEmpty) await print([formatReport(result)]);
    }
  };
  await withLog(log, show, readSince(options));
  const failure = gate?.failure();
  if (failure) console.error(`--fail-on ${options.failOn}: ${failure.reason}`);
  return failure?.exitCode ?? 0;
}

/** Only a page may be replaced, so that a slip, or an agent, cannot write one over the log or a client's settings. */
function refuseToOverwrite(file: string, log: readonly LogFile[]): void {
  const stat = (path: string) => statSync(path, { bigint: true, throwIfNoEntry: false });
  const existing = stat(file);
  if (!existing?.isFile()) return;
  if (log.map(({ path }) => stat(path)).some((own) => own?.dev === existing.dev && own.ino === existing.ino)) {
    throw new Error(`--html would overwrite the audit log itself: ${file}`);
  }
  const isPage = /\.html?$/i.test(realpathSync(file)) || /^(?:<!doctype html>|$)/.test(readFileSync(file, "latin1"));
  if (!isPage) throw new Error(`--html would overwrite a file that is no web page: ${file}`);
}

async function writePage(file: string, page: readonly (string | Buffer)[]): Promise<void> {
  try {
    await pipeline(page, createWriteStream(file, { mode: 0o600 }));
  } catch (error) {
    throw new Error(`Cannot write the page ${file}: ${(error as Error).message}`);
  }
}
