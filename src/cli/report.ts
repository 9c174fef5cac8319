import { createWriteStream, statSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { type LogFile, withLog } from "../audit/files.js";
import { ReportBuilder, type ReportScope } from "../report/builder.js";
import { formatPage } from "../report/html/page.js";
import { formatJsonReport } from "../report/json.js";
import { print } from "../report/output.js";
import { CallReader } from "../report/reader.js";
import { formatReport } from "../report/text.js";
import { printable } from "../util/printable.js";
import { findLog } from "./locate.js";
import { describeEmptyLog, describeFilter, type FilterOptions, readFilter, readSince } from "./log-options.js";

interface ReportOptions extends FilterOptions {
  readonly json?: boolean;
  readonly html?: string;
}

export async function report(options: ReportOptions): Promise<void> {
  const log = await findLog(options);
  const scope = { log, filter: readFilter(options), filters: describeFilter(options) };
  const tell = options.json ? console.error : console.log;
  const show = async (files: readonly LogFile[]): Promise<void> => {
    const builder = (): ReportBuilder => new ReportBuilder(new CallReader(files), scope);
    const isEmpty = files.every((file) => file.size === 0);
    if (isEmpty) tell(describeEmptyLog(log));
    if (options.html !== undefined) {
      await writePage(options.html, files, scope);
      tell(`Wrote ${printable(options.html)}`);
    }
    if (options.json) await print(formatJsonReport(builder()));
    else if (options.html === undefined && !isEmpty) await print([formatReport(builder().run())]);
  };
  await withLog(log, show, readSince(options));
}

async function writePage(file: string, log: readonly LogFile[], scope: ReportScope): Promise<void> {
  const stat = (path: string) => statSync(path, { throwIfNoEntry: false });
  const existing = stat(file);
  if (
    existing &&
    log.map(({ path }) => stat(path)).some((own) => own?.dev === existing.dev && own.ino === existing.ino)
  ) {
    throw new Error(`--html would overwrite the audit log itself: ${file}`);
  }
  const page = formatPage(new CallReader(log), scope);
  try {
    await pipeline(page, createWriteStream(file, { mode: 0o600 }));
  } catch (error) {
    throw new Error(`Cannot write the page ${file}: ${(error as Error).message}`);
  }
}
