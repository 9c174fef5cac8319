import type { LoggedRecord } from "../audit/read.js";
import { describeTarget, wouldBeBlocked } from "./calls.js";
import { explainBlock } from "./findings.js";
import { clip, paintVerdict } from "./screen.js";
import { pad } from "./table.js";
import { paint, printable } from "./terminal.js";
import { formatCount, localTime } from "./words.js";

const TOOL_COLUMNS = 22;
const FIXED_COLUMNS = "00:00:00  blocked  ".length + TOOL_COLUMNS + 2;
const INDENT = " ".repeat(10);

/** Gives a function that shows records one after another, with a heading wherever the day changes. */
export function createRecordFormatter(): (record: LoggedRecord) => string {
  let shownDay = "";
  return (record) => {
    const { day, time } = localTime(record.ts);
    const heading = day === shownDay ? "" : `${paint("bold", day)}\n`;
    shownDay = day;
    const body = record.phase === "event" ? formatEvent(record) : formatCall(record);
    return `${heading}${paint("dim", time)}  ${body}\n`;
  };
}

function formatEvent({ event, args_summary, verdict }: LoggedRecord): string {
  const text = `event    ${pad(printable(event), TOOL_COLUMNS)}  ${clip(args_summary, 0)}`;
  return paint(verdict === "allowed" ? "dim" : "yellow", text);
}

function formatCall(record: LoggedRecord): string {
  const { verdict, phase, detections, call_id } = record;
  const rules = [...new Set(detections.map(({ type, rule }) => (rule ? `${type}/${rule}` : type)))].join(", ");
  const tag = rules && `  [${printable(rules)}]`;
  const tool = pad(printable(record.tool), TOOL_COLUMNS);
  const isResult = phase === "result";
  const target = clip(isResult ? describeResult(record) : describeTarget(record), FIXED_COLUMNS + tag.length);
  if (isResult && verdict === "allowed" && !tag) return paint("dim", `allowed  ${tool}  ${target}`);

  const line = `${paintVerdict(verdict, verdict.padEnd(7))}  ${tool}  ${target}${paintVerdict(verdict, tag)}`;
  const wouldBlock = wouldBeBlocked(record);
  if (verdict !== "blocked" && !wouldBlock) return line;
  const details = [
    ...(wouldBlock ? [paint("yellow", "Enforcing would have blocked this.")] : []),
    ...explainBlock(record),
    ...(call_id === null ? [] : [paint("dim", `Call ${printable(call_id)}`)]),
  ];
  return [line, ...details].join(`\n${INDENT}`);
}

function describeResult({ duration_ms, verdict }: LoggedRecord): string {
  const outcome = { allowed: "result", warned: "result", blocked: "result withheld", error: "failed" }[verdict];
  return `↳ ${outcome}${duration_ms === null ? "" : ` after ${formatCount(Math.round(duration_ms))} ms`}`;
}
