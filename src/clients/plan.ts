import { writeState } from "../state/folder.js";
import { type ClientFile, editClientFile, readClientFile } from "./client-file.js";
import { findEntryName } from "./guard-entry.js";
import type { Location } from "./locations.js";
import { planSection, type SectionPlan } from "./move.js";
import { digest, type InitRecord, type Move, RECORD_VERSION, recordPath } from "./record.js";
import { findSections } from "./sections.js";
import { backupPath, checkReplaceable, replaceFile } from "./write.js";

/** Everything that `init` would do to one client file. Making it writes nothing. */
export interface FilePlan {
  file: ClientFile;
  sections: SectionPlan[];
  /** Absent when there is nothing to do. */
  edit?: { text: string; record: InitRecord; isFirst: boolean };
}

/** `records` holds what was done to other files, and what is planned for them. */
export function planFile(location: Location, records: readonly InitRecord[]): FilePlan {
  const file = readClientFile(location.path);
  const earlier = records.find((record) => record.file === file.path);
  const elsewhere = records.filter((record) => record !== earlier).flatMap((record) => record.moves);
  let moves: Move[] = earlier?.moves ?? [];
  const sections = findSections(file, location).map((section) => {
    const plan = planSection(section, moves, [...elsewhere, ...moves]);
    if (plan.edit) moves = [...moves.filter((move) => move !== plan.edit?.earlier), plan.edit.move];
    return plan;
  });
  const changes = sections.flatMap(({ edit }) => edit?.change ?? []);
  if (changes.length === 0) return { file, sections };

  checkReplaceable(file);
  const text = editClientFile(file, changes);
  // While an earlier entry is still there, its backup remains the original.
  const continued = earlier?.moves.some((move) => findEntryName(file, move)) ? earlier : undefined;
  const record: InitRecord = {
    v: RECORD_VERSION,
    file: file.path,
    backup: continued?.backup ?? backupPath(file.path, file.text),
    untouched: !continued || continued.untouched === digest(file.text) ? digest(text) : undefined,
    moves,
  };
  return { file, sections, edit: { text, record, isFirst: !continued } };
}

/** The client's file comes last, so that a failure on the way leaves every server working. */
export function applyPlan({ file, sections, edit }: FilePlan): void {
  if (!edit) return;
  checkReplaceable(file);
  if (edit.isFirst) replaceFile(edit.record.backup, file.text);
  for (const { path, before, text } of sections.flatMap((section) => section.edit?.config ?? [])) {
    if (before === text) continue;
    if (before !== undefined) replaceFile(backupPath(path, before), before);
    replaceFile(path, text);
  }
  writeState(recordPath(file.path), edit.record);
  replaceFile(file.path, edit.text);
}
