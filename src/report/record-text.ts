import { printable } from "../util/printable.js";
import { explainBlock } from "./block-text.js";
import { type Call, failureOf, labelOf, OUTCOME_WORDS, outcomeOf, wouldBeBlocked } from "./calls.js";
import { eventFacts } from "./events.js";
import { formatCount, localTime } from "./format.js";
import { clip, paint, paintVerdict, screenColumns } from "./screen.js";
import { pad } from "./table.js";
import { describeTarget } from "./targets.js";

const NARROWEST_TOOL = 22;
const WIDEST_TOOL = 46;
const FIXED_COLUMNS = "00:00:00  blocked  ".length + 2;
const INDENT = " ".repeat(10);

/** Gives a function that shows records one after another, with a heading wherever the day changes. */
export function createRecordFormatter(): (record: Call) => string {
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

/** For a call whose result never came. */
export function formatUnanswered(call: Call): string {
  const text = `No result is recorded for call ${call.call_id}, which was sent and may have run: ${call.tool}  `;
  return `${INDENT}${paint("yellow", `${printable(text)}${clip(describeTarget(call), INDENT.length + text.length)}`)}\n`;
}

function formatEvent(record: Call, toolColumns: number): string {
  const { event, args_summary, verdict } = record;
  const text = `event    ${pad(printable(event), toolColumns)}  ${printable(args_summary)}`;
  const lines = [text, ...eventFacts(record).map(printable)];
  return paint(verdict === "allowed" ? "dim" : "yellow", lines.join(`\n${INDENT}`));
}

function formatCall(record: Call, toolColumns: number): string {
  const { verdict, phase, detections } = record;
  const tool = pad(printable(record.tool), toolColumns);
  const target = phase === "result" ? describeResult(record) : describeCall(record);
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
  return [`${paintVerdict(verdict, labelOf(record).padEnd(8))} ${tool}  ${shown}`, ...details].join(`\n${INDENT}`);
}

function blockDetails(record: Call): string[] {
  const wouldBlock = wouldBeBlocked(record);
  if (record.verdict !== "blocked" && !wouldBlock) return [];
  return [
    ...(wouldBlock ? [paint("yellow", "Enforcing would have blocked this.")] : []),
    ...explainBlock(record),
    ...(record.call_id === null ? [] : [paint("dim", `Call ${printable(record.call_id)}`)]),
  ];
}

function describeCall(call: Call): string {
  // A failed result has the same verdict.
  return call.verdict === "error" ? `${OUTCOME_WORDS.refused}: ${describeTarget(call)}` : describeTarget(call);
}

function describeResult(result: Call): string {
  const outcome = outcomeOf(result);
  const took = result.duration_ms === null ? "" : ` after ${formatCount(Math.round(result.duration_ms))} ms`;
  const failure = failureOf(result);
  return `↳ ${outcome === "completed" ? "result" : OUTCOME_WORDS[outcome]}${took}${failure ? `: ${failure}` : ""}`;
}
