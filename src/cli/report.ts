import { statSync, writeFileSync } from "node:fs";
import { type LogFile, withLog } from "../audit/files.js";
import { ReportBuilder } from "../report/builder.js";
import { formatPage } from "../report/html/page.js";
import { formatJsonReport } from "../report/json.js";
import { print } from "../report/output.js";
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
  const filter = readFilter(options);
  const tell = options.json ? console.error : console.log;
  const show = async (files: readonly LogFile[]): Promise<void> => {
    const builder = (): ReportBuilder => new ReportBuilder(files, filter, { log, filters: describeFilter(options) });
    const isEmpty = files.every((file) => file.size === 0);
    if (isEmpty) tell(describeEmptyLog(log));
    if (options.html !== undefined) {
      writePage(options.html, files, builder());
      tell(`Wrote ${printable(options.html)}`);
    }
    if (options.json) await print(formatJsonReport(builder()));
    else if (options.html === undefined && !isEmpty) await print([formatReport(builder().run())]);
  };
  await withLog(log, show, readSince(options));
}

function writePage(file: string, log: readonly LogFile[], builder: ReportBuilder): void {
  const stat = (path: string) => statSync(path, { throwIfNoEntry: false });
  const existing = stat(file);
  if (
    existing &&
    log.map(({ path }) => stat(path)).some((own) => own?.dev === existing.dev && own.ino === existing.ino)
  ) {
    throw new Error(`--html would overwrite the audit log itself: ${file}`);
  }
  const page = formatPage(builder);
  try {
    writeFileSync(file, page, { mode: 0o600 });
  } catch (error) {
    throw new Error(`Cannot write the page ${file}: ${(error as Error).message}`);
  }
}
