import { VERDICTS } from "../audit/record.js";
import { printable } from "../util/printable.js";
import { explainBlock } from "./block-text.js";
import type { Report } from "./builder.js";
import type { Call } from "./calls.js";
import { formatChain } from "./chain.js";
import { eventFacts } from "./events.js";
import { describeOutcome } from "./findings.js";
import { describePeriod, describeUnknownAccess, formatCount, formatMoment, plural } from "./format.js";
import type { Group, Latest } from "./latest.js";
import { type LeakPath, leakSteps } from "./leaks.js";
import { changeSection, fileSection, MAX_ROWS, more, row, section, tallySection } from "./list-text.js";
import { clip, paint, paintVerdict } from "./screen.js";
import type { Summary } from "./summary.js";
import { describeTarget, repeatKey } from "./targets.js";

/** The report for a terminal. Sections with nothing to say are left out. */
export function formatReport({ chain, filters, summary, leaks, unknownAccess }: Report): string {
  const sections = [
    [formatChain(chain)],
    callSection(summary, filters),
    unknownAccess > 0 && filters.includes("--access") ? [describeUnknownAccess(unknownAccess)] : [],
    eventSection(summary.events),
    tallySection("Calls by detection", summary.detections),
    tallySection("Findings outside calls", summary.noticed),
    tallySection("Clients", summary.clients),
    tallySection("Tools", summary.tools),
    changeSection(summary.paths),
    fileSection(summary.paths),
    tallySection("Hosts", summary.hosts),
    tallySection("Commands", summary.commands),
    tallySection("Tables", summary.tables),
    section("Leaks", paragraphs(leaks.map(leakLines), summary.leaks.unlisted)),
    blockSection("Blocked", summary.blocks, summary.blocksOutsideCalls),
    blockSection("Would have been blocked outside audit-only mode", summary.wouldBlock),
  ];
  const shown = sections.filter((lines) => lines.length > 0);
  return `${shown.map((lines) => lines.join("\n")).join("\n\n")}\n`;
}

function callSection(summary: Summary, filters: string): string[] {
  if (summary.calls === 0) return [filters === "" ? "No calls yet." : `No call matches ${filters}.`];
  const { withheld, unanswered } = summary.outcomes;
  const title = `${plural(summary.calls, "call")} in ${plural(summary.sessions.size, "session")}`;
  return [
    `${paint("bold", title)}  ${describePeriod(summary.period)}`,
    ...(filters === "" ? [] : [paint("dim", `Filtered by ${filters}`)]),
    ...VERDICTS.map((verdict) => row(summary.verdicts[verdict], paintVerdict(verdict))),
    ...(withheld > 0 ? [`  Of the blocked calls, ${formatCount(withheld)} ran and had the result withheld.`] : []),
    ...(unanswered > 0 ? [`  No result is recorded for ${plural(unanswered, "call")} that may have run.`] : []),
  ];
}

function eventSection(events: Latest<Call>): string[] {
  const shown = events.list().slice(-MAX_ROWS);
  const lines = shown.flatMap((event) => [
    `  ${formatMoment(event.ts)}  ${paintVerdict(event.verdict, printable(event.event))}  ${printable(event.args_summary)}`,
    ...eventFacts(event).map((fact) => `    ${printable(fact)}`),
  ]);
  return section("Events", [...more(events.total - shown.length, "earlier"), ...lines]);
}

function leakLines(leak: LeakPath): string[] {
  return leakSteps(leak).flatMap(({ label, subject, hosts, facts, callId }, index) => {
    const title = index === 0 ? label.padEnd(13) : paintVerdict(leak.call.verdict, `↳ ${label}`.padEnd(13));
    const known = [...hosts.map((host) => `to ${host}`), ...facts, ...(callId === undefined ? [] : [`call ${callId}`])];
    const note = known.length > 0 ? [`${" ".repeat(17)}${paint("dim", printable(known.join(", ")))}`] : [];
    return [`  ${title}  ${printable(subject)}`, ...note];
  });
}

function blockSection(title: string, blocks: Latest<Call>, notices = 0): string[] {
  const outside = notices > 0 ? `, of which ${formatCount(notices)} outside calls` : "";
  return section(
    `${title} (${formatCount(blocks.total)}${outside})`,
    paragraphs(blocks.groups(repeatKey).map(blockLines), blocks.unlisted),
  );
}

function blockLines({ latest: call, count }: Group<Call>): string[] {
  const facts = [
    formatMoment(call.ts),
    ...(call.call_id === null ? [] : [`call ${printable(call.call_id)}`]),
    describeOutcome(call),
    ...(count > 1 ? [`the last of ${formatCount(count)}`] : []),
  ];
  return [
    `  ${paintVerdict(call.verdict, printable(call.tool))}  ${clip(describeTarget(call), call.tool.length + 4)}`,
    ...[paint("dim", facts.join(", ")), ...explainBlock(call)].map((line) => `    ${line}`),
  ];
}

function paragraphs(items: readonly string[][], unlisted: number): string[] {
  const earlier = unlisted > 0 ? [[`  … ${formatCount(unlisted)} earlier ones; --json lists every block`]] : [];
  return [...earlier, ...items].flatMap((lines, index) => (index === 0 ? lines : ["", ...lines]));
}
