import { printableJson } from "../util/printable.js";
import type { LeakPath, ReportBuilder } from "./builder.js";
import { type Call, wouldBeBlocked } from "./calls.js";
import { exceptionLines } from "./findings.js";
import { type Count, folderOf, type Tally } from "./tally.js";

/** The report as one JSON object, in pieces. Blocks come first: there can be too many to hold until the end. */
export function* formatJsonReport(builder: ReportBuilder): Generator<string> {
  yield '{"v":1';
  yield* list("blocks", blocks(builder.calls()), formatBlock);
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
    would_block: summary.wouldBlock.total,
    detections: byName(summary.detections),
    notices: byName(summary.noticed),
    tools: byName(summary.tools),
  };
  for (const [key, value] of Object.entries(totals)) yield `,\n"${key}":${json(value)}`;
  yield* list("leaks", leaks.map(toLeak));
  yield* list("files", files(summary.paths.all()));
  for (const kind of ["hosts", "commands", "tables"] as const) yield* list(kind, summary[kind].all());
  const { paths, hosts, commands, tables } = summary;
  const unlisted = Object.entries({ leaks: summary.leaks, files: paths, hosts, commands, tables });
  yield `,\n"unlisted":${json(Object.fromEntries(unlisted.map(([key, held]) => [key, held.unlisted])))}}\n`;
}

function* list<T>(key: string, items: Iterable<T>, format: (item: T) => string = json): Generator<string> {
  let separator = "";
  yield `,\n"${key}":[`;
  for (const item of items) {
    yield `${separator}\n${format(item)}`;
    separator = ",";
  }
  yield "]";
}

function* blocks(calls: Iterable<Call>): Generator<Call> {
  for (const call of calls) if (call.verdict === "blocked" || wouldBeBlocked(call)) yield call;
}

/** The call's record as logged, with its result folded in, and with `exceptions`. */
function formatBlock(call: Call): string {
  const { phase, verdict, detections, duration_ms } = call;
  const record =
    phase === "result"
      ? JSON.stringify({ ...JSON.parse(call.json), phase, verdict, detections, duration_ms })
      : call.json;
  return `${printableJson(record).trimEnd().slice(0, -1)},"exceptions":${JSON.stringify(exceptionLines(call))}}`;
}

function* files(paths: Iterable<Count>): Generator<unknown> {
  for (const { name, calls } of paths) yield { name, folder: folderOf(name), calls };
}

function toLeak({ source, detection, call, count }: LeakPath): unknown {
  const { ts, call_id, tool, targets, verdict } = call;
  const read = {
    from: detection.matched_source,
    call_id: detection.source_call_id,
    ts: source?.ts,
    tool: source?.tool,
  };
  return { detection: detection.type, read, sent: { ts, call_id, tool, targets, verdict }, count };
}

// `fromEntries` makes an ordinary key even of `__proto__`.
function byName(tally: Tally): Record<string, number> {
  return Object.fromEntries([...tally.all()].map(({ name, calls }) => [name, calls]));
}

function json(value: unknown): string {
  return printableJson(JSON.stringify(value));
}
