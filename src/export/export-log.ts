import { resolve } from "node:path";
import { followLog } from "../audit/follow.js";
import type { LogFile } from "../audit/log-file.js";
import type { Stretch } from "../audit/read.js";
import { Batcher } from "./batches.js";
import { bookmarkFile, readBookmark, resumeFrom } from "./bookmark.js";
import { BatchSender } from "./sender.js";
import { readCollectorSettings } from "./settings.js";

interface ExportOptions {
  readonly log: string;
  /** By default, the environment names the collector. */
  readonly url: string | undefined;
  readonly follow: boolean;
  /** Older records are left out. In milliseconds since 1970. */
  readonly since: number | undefined;
  readonly stop: AbortSignal;
  note(text: string): void;
}

interface ExportOutcome {
  readonly accepted: number;
  /** Whether every record that was due has arrived whole. */
  readonly isComplete: boolean;
}

/** Sends each record at least once, in order, from where the last export to this collector stopped. */
export async function exportLog({ log, url, follow, since, stop, note }: ExportOptions): Promise<ExportOutcome> {
  let isComplete = true;
  const loss = (text: string): void => {
    isComplete = false;
    note(text);
  };
  const settings = readCollectorSettings(url);
  const file = bookmarkFile(log, settings.url);
  const bookmark = readBookmark(file);
  const sender = new BatchSender(settings, { log: resolve(log), bookmarkFile: file, follow, stop }, { note, loss });
  const batcher = new Batcher({ note, loss }, since);

  const findStart = (files: readonly LogFile[]): Stretch[] => {
    if (bookmark === "damaged") note(`${file} is damaged, so the log is sent again from its start.`);
    if (typeof bookmark === "string") return files.map((each) => ({ file: each, from: 0 }));
    batcher.lastSeq = bookmark.seq;
    const { stretches, isExact } = resumeFrom(files, bookmark);
    if (!isExact) note("The last record that was sent is no longer in the log, so some may arrive a second time.");
    return stretches;
  };

  if (follow) note(`Sending ${log} to ${settings.url.origin}, and following it.`);
  try {
    // The segment with the bookmark has to stay in sight, however old it is.
    for await (const lines of followLog(log, findStart, typeof bookmark === "string" ? since : undefined)) {
      for (const batch of batcher.cut(lines)) {
        stop.throwIfAborted();
        await sender.send(batch);
      }
      if (!follow || stop.aborted) break;
    }
  } catch (error) {
    if ((error as Error).name !== "AbortError") throw error;
    isComplete = false;
  }
  return { accepted: sender.accepted, isComplete };
}
