import type { InitRecord } from "../clients/record.js";
import type { UndoPlan } from "../clients/undo.js";
import { printable } from "../util/printable.js";
import { block, type Row, short } from "./init-layout.js";

export function describeUndo(plan: UndoPlan): string {
  const { file, record, restored, keptConfigs, lapsing } = plan;
  const idleEntries = record.moves.filter(({ answersHooks, servers }) => answersHooks && servers.length === 0);
  const removed = [
    ...(record.hooks ? ["hooks"] : []),
    ...new Set(record.approvals?.map(({ item }) => item)),
    ...idleEntries.map(({ entryName }) => entryName),
  ];
  const rows = [
    ...restored.map((name): Row => ["restore", name, ""]),
    ...removed.map((name): Row => ["remove", name, ""]),
  ];
  return block(short(file.path), rows, [
    describeOutcome(plan),
    ...keptConfigs.map((config) => `${short(config)} stays, since not all that it holds is copied back.`),
    ...lapsing.map(
      (place) => `${place} names the guard's entry. Give it the servers' own names, or it stops applying.`,
    ),
  ]);
}

export function describeRestored({ file, text }: UndoPlan): string {
  return printable(`${text === undefined ? "Removed" : "Restored"} ${short(file.path)}. Restart its client.`);
}

export function describeMissing({ file, backup, created }: InitRecord): string {
  return printable(`${short(file)} no longer exists.${created ? "" : ` Its original is in ${short(backup)}.`}`);
}

export function describeForgotten({ file }: InitRecord): string {
  return printable(`Dropped the record of the changes to ${short(file)}.`);
}

function describeOutcome({ record, text, isExact }: UndoPlan): string {
  if (text === undefined) return "The file is the guard's alone, and goes.";
  if (isExact) return "The file gets its original bytes back.";
  return `Your later edits to the file are kept.${record.created ? "" : ` The original stays in ${short(record.backup)}.`}`;
}
