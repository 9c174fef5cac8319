import { printableJson } from "../util/printable.js";
import type { ReportBuilder } from "./builder.js";
import { type Call, isCall, type LoggedCall, outcomeOf } from "./calls.js";
import { exceptionLines } from "./findings.js";
import { folderOf } from "./format.js";
import type { LeakPath } from "./leaks.js";
import type { Count, Tally } from "./tally.js";

/** The report as one JSON object, in pieces. Blocks come first: there can be too many to hold until the end. */
export function* formatJsonReport(builder: ReportBuilder): Generator<string> {
  yield '{"v":1';
  yield* list("blocks", builder.blocks(), formatBlock);
  const { log, filters, chain, summary, leaks } = builder.report();
  const { from, to } = summary.period;
  const totals = {
    log,
    filters,
    chain,
    period: from <= to ? { from: new Date(from), to: new Date(to) } : null,
    sessions: summary.sessions.size,
    calls: summary.calls,
    verdicts: summary.verdicts,
    outcomes: summary.outcomes,
    would_block: summary.wouldBlock.total,
    detections: byName(summary.detections),
    notices: byName(summary.noticed),
    tools: byName(summary.tools),
    clients: byName(summary.clients),
  };
  for (const [key, value] of Object.entries(totals)) yield `,\n"${key}":${json(value)}`;
  yield* list("leaks", leaks, formatLeak);
  yield* list("events", summary.events.list(), formatEvent);
  yield* list("files", summary.paths.all(), formatFile);
  for (const kind of ["hosts", "commands", "tables"] as const) {
    yield* list(kind, summary[kind].all(), ({ name, calls }) => json({ name, calls }));
  }
  const { events, paths, hosts, commands, tables } = summary;
  const unlisted = Object.entries({ leaks: summary.leaks, events, files: paths, hosts, commands, tables });
  yield `,\n"unlisted":${json(Object.fromEntries(unlisted.map(([key, held]) => [key, held.unlisted])))}}\n`;
}

function* list<T>(key: string, items: Iterable<T>, format: (item: T) => string): Generator<string> {
  let separator = "";
  yield `,\n"${key}":[`;
  for (const item of items) {
    yield `${separator}\n${format(item)}`;
    separator = ",";
  }
  yield "]";
}

/** The call's record as logged, with its result folded in, and with `outcome` and `exceptions`. */
function formatBlock(call: LoggedCall): string {
  const { phase, verdict, detections, duration_ms } = call;
  const record =
    phase === "result"
      ? JSON.stringify({ ...JSON.parse(call.json), phase, verdict, detections, duration_ms })
      : call.json;
  const outcome = isCall(call) ? `"${outcomeOf(call)}"` : "null";
  return `${printableJson(record).trimEnd().slice(0, -1)},"outcome":${outcome},"exceptions":${JSON.stringify(exceptionLines(call))}}`;
}

function formatFile({ name, calls, reads, writes }: Count): string {
  return json({ name, folder: folderOf(name), calls, reads, writes });
}

function formatEvent({ ts, session_id, event, verdict, server, args_summary, details }: Call): string {
  return json({ ts, session_id, event, verdict, server, summary: args_summary, details });
}

function formatLeak({ from, source, detection, call, count }: LeakPath): string {
  const { ts, call_id, tool, targets, verdict } = call;
  const read = { from, call_id: detection.source_call_id, ts: source?.ts, tool: source?.tool };
  return json({ detection: detection.type, read, sent: { ts, call_id, tool, targets, verdict }, count });
}

// `fromEntries` makes an ordinary key even of `__proto__`.
function byName(tally: Tally): Record<string, number> {
  return Object.fromEntries([...tally.all()].map(({ name, calls }) => [name, calls]));
}

function json(value: unknown): string {
  return printableJson(JSON.stringify(value));
}
