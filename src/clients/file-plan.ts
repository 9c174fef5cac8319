import { chmodSync, existsSync } from "node:fs";
import { writeState } from "../state/folder.js";
import { holdsApproval } from "./approvals.js";
import { type ClientFile, editClientFile, openClientFile, readClientFile } from "./client-file.js";
import { configTemplate } from "./guard-config.js";
import { findEntryName } from "./guard-entry.js";
import { type HookPlan, holdsHooks } from "./hooks/plan.js";
import type { HookSite } from "./hooks/table.js";
import type { Location } from "./locations.js";
import {
  type Approval,
  digest,
  type HookRecord,
  type InitRecord,
  type Move,
  RECORD_VERSION,
  readRecords,
  recordPath,
} from "./record.js";
import { planSection, type SectionPlan } from "./section-plan.js";
import { findSections } from "./sections.js";
import { backupPath, checkReplaceable, firstMissing, replaceFile } from "./write.js";

/** Everything that `init` would do to one client file. Making it writes nothing. */
export interface FilePlan {
  file: ClientFile;
  sections: SectionPlan[];
  hooks?: HookPlan;
  /** What is added to its lists for servers that move. */
  approvals?: Approval[];
  /** Absent when there is nothing to do. */
  edit?: { text: string; record: InitRecord; isFirst: boolean };
}

/** `records` holds what was done to other files, and what is planned for them. `site` is set if the client gets hooks. */
export function planFile(location: Location, records: readonly InitRecord[], site?: HookSite): FilePlan {
  const file = site?.callsEntry ? openClientFile(location.path) : readClientFile(location.path);
  const earlier = records.find((record) => record.file === file.path);
  const elsewhere = records.filter((record) => record !== earlier).flatMap((record) => record.moves);
  let moves: Move[] = earlier?.moves ?? [];
  const sections = findSections(file, location, site).map((section) => {
    const plan = planSection(section, moves, [...elsewhere, ...moves]);
    if (plan.edit) moves = [...moves.filter((move) => move !== plan.edit?.earlier), plan.edit.move];
    return plan;
  });
  const changes = sections.flatMap(({ edit }) => edit?.change ?? []);
  if (changes.length === 0) return { file, sections };
  return withEdit({ file, sections }, editClientFile(file, changes), moves, earlier);
}

/** Adds the file's new text to a plan, with the record that undoes it. */
export function withEdit(plan: FilePlan, text: string, moves: Move[], earlier: InitRecord | undefined): FilePlan {
  const { file } = plan;
  const hooks = plan.hooks && plan.hooks.state !== "foreign" ? plan.hooks.record : earlier?.hooks;
  const areHooksInOrder = !plan.hooks || !hooks || isAsRecorded(plan.hooks, earlier?.hooks);
  if (text === file.text && !plan.edit && areHooksInOrder) return plan;
  checkReplaceable(file);
  const kept = earlier?.approvals?.filter((approval) => holdsApproval(file, approval)) ?? [];
  // While some of the earlier work is still there, its backup remains the original.
  const isThere =
    earlier?.moves.some((move) => findEntryName(file, move)) || (earlier?.hooks && holdsHooks(file)) || kept.length > 0;
  const continued = isThere || plan.sections.some(({ isRevived }) => isRevived) ? earlier : undefined;
  // If the file has the guard's hooks but their record is lost, its backup is no original to restore.
  const isUntouched = continued ? continued.untouched === digest(file.text) : !(hooks && holdsHooks(file));
  const record: InitRecord = {
    v: RECORD_VERSION,
    file: file.path,
    backup: continued?.backup ?? backupPath(file.path, file.text),
    untouched: isUntouched ? digest(text) : undefined,
    created: continued ? continued.created : firstMissing(file.path),
    moves,
    hooks,
    approvals: [...kept, ...(plan.approvals ?? [])],
  };
  return { ...plan, edit: { text, record, isFirst: !continued } };
}

function isAsRecorded({ state, record }: HookPlan, earlier: HookRecord | undefined): boolean {
  if (state !== "current" || !earlier) return false;
  return earlier.isStandalone === record.isStandalone && existsSync(record.launch.config);
}

/** The client's file comes last, so that a failure on the way leaves every server working. */
export function applyPlan({ file, sections, hooks, edit }: FilePlan): void {
  if (!edit) return;
  checkReplaceable(file);
  if (hooks) checkEntry(hooks.record);
  if (edit.isFirst) replaceFile(edit.record.backup, file.text);
  for (const { path, before, text } of sections.flatMap((section) => section.edit?.config ?? [])) {
    if (before === text) continue;
    if (before !== undefined) replaceFile(backupPath(path, before), before);
    replaceFile(path, text);
  }
  const config = edit.record.hooks?.launch.config;
  if (hooks && config !== undefined && !existsSync(config)) replaceFile(config, configTemplate());
  writeState(recordPath(file.path), edit.record);
  replaceFile(file.path, edit.text);
  if (hooks?.record.isExecutable) chmodSync(file.path, 0o700);
}

/** Hooks that call an entry which is not there would refuse every tool. */
function checkEntry({ launch: { server: entryName, config } }: HookRecord): void {
  const isThere = ({ file, moves }: InitRecord): boolean =>
    moves.some((move) => move.config === config && findEntryName(openClientFile(file), move) === entryName);
  if (entryName !== undefined && !readRecords().some(isThere)) {
    throw new Error(`its hooks need the entry "${entryName}", which was not written`);
  }
}
