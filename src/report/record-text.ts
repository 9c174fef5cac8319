import type { LoggedRecord } from "../audit/read.js";
import { printable } from "../util/printable.js";
import { describeTarget, wouldBeBlocked } from "./calls.js";
import { explainBlock } from "./findings.js";
import { formatCount, localTime } from "./format.js";
import { clip, paintVerdict, screenColumns } from "./screen.js";
import { pad } from "./table.js";
import { paint } from "./terminal.js";

const NARROWEST_TOOL = 22;
const WIDEST_TOOL = 46;
const FIXED_COLUMNS = "00:00:00  blocked  ".length + 2;
const INDENT = " ".repeat(10);

/** Gives a function that shows records one after another, with a heading wherever the day changes. */
export function createRecordFormatter(): (record: LoggedRecord) => string {
  let shownDay = "";
  let toolColumns = NARROWEST_TOOL;
  return (record) => {
    const { day, time } = localTime(record.ts);
    const heading = day === shownDay ? "" : `${paint("bold", day)}\n`;
    shownDay = day;
    // Later records are not known yet, so the column widens as it must.
    toolColumns = Math.max(toolColumns, Math.min(record.tool.length, WIDEST_TOOL));
    const body = record.phase === "event" ? formatEvent(record, toolColumns) : formatCall(record, toolColumns);
    return `${heading}${paint("dim", time)}  ${body}\n`;
  };
}

function formatEvent({ event, args_summary, verdict }: LoggedRecord, toolColumns: number): string {
  const text = `event    ${pad(printable(event), toolColumns)}  ${printable(args_summary)}`;
  return paint(verdict === "allowed" ? "dim" : "yellow", text);
}

function formatCall(record: LoggedRecord, toolColumns: number): string {
  const { verdict, phase, detections } = record;
  const tool = pad(printable(record.tool), toolColumns);
  const target = phase === "result" ? describeResult(record) : describeTarget(record);
  if (phase === "result" && verdict === "allowed" && detections.length === 0) {
    return paint("dim", `allowed  ${tool}  ${target}`);
  }

  const details = blockDetails(record);
  const rules = [...new Set(detections.map(({ type, rule }) => (rule ? `${type}/${rule}` : type)))].join(", ");
  const fullTag = rules && `  [${printable(rules)}]`;
  // The details name the rules again, so on a narrow screen the target comes first.
  const tag =
    details.length > 0 && FIXED_COLUMNS + toolColumns + target.length + fullTag.length > screenColumns() ? "" : fullTag;
  const shown = `${clip(target, FIXED_COLUMNS + toolColumns + tag.length)}${paintVerdict(verdict, tag)}`;
  return [`${paintVerdict(verdict, verdict.padEnd(7))}  ${tool}  ${shown}`, ...details].join(`\n${INDENT}`);
}

function blockDetails(record: LoggedRecord): string[] {
  const wouldBlock = wouldBeBlocked(record);
  if (record.verdict !== "blocked" && !wouldBlock) return [];
  return [
    ...(wouldBlock ? [paint("yellow", "Enforcing would have blocked this.")] : []),
    ...explainBlock(record),
    ...(record.call_id === null ? [] : [paint("dim", `Call ${printable(record.call_id)}`)]),
  ];
}

function describeResult({ duration_ms, verdict }: LoggedRecord): string {
  const outcome = { allowed: "result", warned: "result", blocked: "result withheld", error: "failed" }[verdict];
  return `↳ ${outcome}${duration_ms === null ? "" : ` after ${formatCount(Math.round(duration_ms))} ms`}`;
}
