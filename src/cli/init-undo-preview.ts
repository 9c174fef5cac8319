import type { InitRecord } from "../clients/record.js";
import type { UndoPlan } from "../clients/undo.js";
import { plural } from "../report/format.js";
import { displayText, formatBlock, type PreviewRow } from "./init-layout.js";

export function describeUndo(plan: UndoPlan): string {
  const { file, record, restored, keptConfigs, carried } = plan;
  const idleEntries = record.moves.filter(({ answersHooks, servers }) => answersHooks && servers.length === 0);
  const removed = [
    ...(record.hooks ? ["hooks"] : []),
    ...(record.approvals?.length ? [`the ${plural(record.approvals.length, "allow rule")} that init added`] : []),
    ...idleEntries.map(({ entryName }) => entryName),
  ];
  const rows = [
    ...restored.map((name): PreviewRow => ["restore", name, ""]),
    ...removed.map((name): PreviewRow => ["remove", name, ""]),
    ...carried.map(
      ({ file, key, item }): PreviewRow => ["add", item, `to ${key.join(".")} in ${file}, so that your rule holds`],
    ),
  ];
  return formatBlock(file.path, rows, [
    describeOutcome(plan),
    ...keptConfigs.map((config) => `${config} stays, since not all that it holds is copied back.`),
    ...describeLapsing(plan),
  ]);
}

export function describeLapsing({ lapsing }: UndoPlan): string[] {
  return lapsing.map(
    (place) => `${place} names the guard's entry, so it stops applying. Give it the servers' own names.`,
  );
}

export function describeMissing({ file, backup, created }: InitRecord): string {
  return displayText(`${file} no longer exists.${created ? "" : ` Its original is in ${backup}.`}`);
}

function describeOutcome({ record, text, isExact }: UndoPlan): string {
  if (text === undefined) return "The file is the guard's alone, and goes.";
  if (isExact) return "The file gets its original bytes back.";
  return `Your later edits to the file are kept.${record.created ? "" : ` The original stays in ${record.backup}.`}`;
}
