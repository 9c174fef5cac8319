import { withLog } from "../audit/files.js";
import { exportLog } from "../export/export-log.js";
import { plural } from "../report/format.js";
import { printable } from "../util/printable.js";
import { findLog } from "./locate.js";
import { describeEmptyLog, isEmptyLog, type LogOptions, readSince } from "./log-options.js";

interface Options extends LogOptions {
  readonly otlp?: string | true;
  readonly follow: boolean;
  readonly since?: string;
}

/** Gives the exit status. */
export async function exportCommand(options: Options): Promise<number> {
  const log = await findLog(options);
  const note = (text: string): void => console.error(printable(text));
  const stopper = new AbortController();
  // Once, so that a second signal ends the process without waiting for the collector.
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stopper.abort());

  if (await withLog(log, isEmptyLog)) note(describeEmptyLog(log));
  const { accepted, isComplete } = await exportLog({
    log,
    url: options.otlp === true ? undefined : options.otlp,
    follow: options.follow,
    since: readSince(options),
    stop: stopper.signal,
    note,
  });
  console.log(`Exported ${plural(accepted, "record")}.`);
  // Being stopped is how following ends.
  return isComplete || options.follow ? 0 : 1;
}
