import { VERDICTS } from "../audit/read.js";
import { printable } from "../util/printable.js";
import type { LeakPath, Report } from "./builder.js";
import { type Call, describeTarget, repeatKey } from "./calls.js";
import { formatChain } from "./chain.js";
import { explainBlock } from "./findings.js";
import { describePeriod, describeUnlisted, formatCount, formatMoment, plural } from "./format.js";
import type { Group, Latest } from "./latest.js";
import { leakSteps } from "./leaks.js";
import { clip, paintVerdict } from "./screen.js";
import type { Summary } from "./summary.js";
import { type Tally, topFolders } from "./tally.js";
import { paint } from "./terminal.js";

const MAX_ROWS = 25;
const MAX_FILES_IN_FOLDER = 8;
const COUNT_COLUMNS = 8;

/** The report for a terminal. Sections with nothing to say are left out. */
export function formatReport({ chain, filters, summary, leaks }: Report): string {
  const sections = [
    [formatChain(chain)],
    callSection(summary, filters),
    tallySection("Calls by detection", summary.detections),
    tallySection("Findings outside calls", summary.noticed),
    tallySection("Tools", summary.tools),
    fileSection(summary.paths),
    tallySection("Hosts", summary.hosts),
    tallySection("Commands", summary.commands),
    tallySection("Tables", summary.tables),
    section("Leaks", paragraphs(leaks.map(leakLines), summary.leaks.unlisted)),
    blockSection("Blocked", summary.blocks, summary.blocks.total - summary.verdicts.blocked),
    blockSection("Would have been blocked outside audit-only mode", summary.wouldBlock),
  ];
  const shown = sections.filter((lines) => lines.length > 0);
  return `${shown.map((lines) => lines.join("\n")).join("\n\n")}\n`;
}

function callSection(summary: Summary, filters: string): string[] {
  if (summary.calls === 0) return [filters === "" ? "No calls yet." : `No call matches ${filters}.`];
  const title = `${plural(summary.calls, "call")} in ${plural(summary.sessions.size, "session")}`;
  return [
    `${paint("bold", title)}  ${describePeriod(summary.period)}`,
    ...(filters === "" ? [] : [paint("dim", `Filtered by ${filters}`)]),
    ...VERDICTS.map((verdict) => row(summary.verdicts[verdict], paintVerdict(verdict))),
  ];
}

function tallySection(title: string, tally: Tally): string[] {
  const rows = tally.top(MAX_ROWS).map(({ name, calls }) => row(calls, clip(name, COUNT_COLUMNS + 2)));
  return section(title, [...rows, ...more(tally.size - rows.length, "more"), ...overflow(tally)]);
}

function fileSection(paths: Tally): string[] {
  const { top, size } = topFolders(paths, MAX_ROWS);
  const rows = top.flatMap(({ name, calls, files }) => [
    row(calls, clip(name || "./", COUNT_COLUMNS + 2)),
    ...files.top(MAX_FILES_IN_FOLDER).map((file) => row(undefined, `  ${clip(file.name, 24)}${times(file.calls)}`)),
    ...more(files.size - MAX_FILES_IN_FOLDER, "more", "  "),
  ]);
  return section("Files by folder", [...rows, ...more(size - top.length, "more folders"), ...overflow(paths)]);
}

function leakLines(leak: LeakPath): string[] {
  return leakSteps(leak).flatMap(({ label, subject, facts }, index) => [
    `  ${index === 0 ? label.padEnd(13) : paintVerdict(leak.call.verdict, `↳ ${label}`.padEnd(13))}  ${clip(subject, 17)}`,
    ...(facts.length > 0 ? [`${" ".repeat(17)}${paint("dim", printable(facts.join(", ")))}`] : []),
  ]);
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
    ...(call.phase === "result" && call.verdict === "blocked" ? ["result withheld"] : []),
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

function section(title: string, lines: string[]): string[] {
  return lines.length === 0 ? [] : [paint("bold", title), ...lines];
}

function row(count: number | undefined, text: string): string {
  return `${(count === undefined ? "" : formatCount(count)).padStart(COUNT_COLUMNS)}  ${text}`;
}

function more(count: number, what: string, indent = ""): string[] {
  return count > 0 ? [row(undefined, paint("dim", `${indent}… ${formatCount(count)} ${what}; --json lists them`))] : [];
}

function overflow({ unlisted }: Tally): string[] {
  return unlisted > 0 ? [row(undefined, paint("dim", `… ${describeUnlisted(unlisted)}`))] : [];
}

function times(count: number): string {
  return count > 1 ? paint("dim", ` ×${formatCount(count)}`) : "";
}
