import { eventEntry } from "../audit/event.js";
import { type LogFile, withLog } from "../audit/files.js";
import { readLinesBackwards } from "../audit/lines.js";
import { type LoggedRecord, toRecord } from "../audit/read.js";
import { AuditLog, type AuditSettings } from "../audit/writer.js";
import type { OpenRun } from "../state/open-runs.js";

const SUMMARY = "run was killed, and its end is recorded by a later run";

/** Writes each run's `run_end` under the session of its own `run_start`. */
export async function logKilledRuns(runs: readonly OpenRun[], settings: AuditSettings): Promise<void> {
  const log = new AuditLog(settings);
  for (const { id, startedAt } of runs) {
    const last = await withLog(settings.path, (files) => lastEventOf(id, files), startedAt);
    if (last?.event !== "run_start") continue;
    await log.append(eventEntry(last, { event: "run_end", summary: SUMMARY, details: { proxy_id: id, killed: true } }));
  }
  await log.close();
}

function lastEventOf(proxyId: string, files: readonly LogFile[]): LoggedRecord | undefined {
  const field = `"proxy_id":"${proxyId}"`;
  for (const file of files.toReversed()) {
    for (const { bytes } of readLinesBackwards(file)) if (bytes.includes(field)) return toRecord(bytes.toString());
  }
  return undefined;
}
