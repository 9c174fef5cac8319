import { existsSync, readFileSync, rmSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { writeState } from "../state/folder.js";
import { attempt } from "../util/errors.js";
import { isObject } from "../util/json-value.js";
import { withItems, withoutItems } from "./approvals.js";
import { valueAt } from "./client.js";
import { type ClientFile, editClientFile, keepingBom, parseClientText, readClientFile } from "./client-file.js";
import { type Change, script } from "./formats/format.js";
import { json } from "./formats/json.js";
import { removeEmptyJson } from "./formats/json-members.js";
import { configTemplate } from "./guard-config.js";
import { findEntryName } from "./guard-entry.js";
import { withoutHooks } from "./hooks/edit.js";
import { holdsHooks } from "./hooks/plan.js";
import { isSameFile, locationOf } from "./locations.js";
import { digest, type InitRecord, isUndone, type Move, readRecords, recordPath } from "./record.js";
import { type CarriedRule, checkUndo, type UndoneRules } from "./rules/check.js";
import { surveyRules } from "./rules/survey.js";
import { findSections } from "./sections.js";
import { checkReplaceable, removeCreated, replaceFile } from "./write.js";

/** Everything that `init --undo` would do to one client file. Making it writes nothing. */
export interface UndoPlan extends UndoneRules {
  file: ClientFile;
  record: InitRecord;
  /** Undefined if the file is to go. */
  text: string | undefined;
  /** Whether `text` is the backup, byte for byte. */
  isExact: boolean;
  restored: string[];
  /** Guard configs that hold something which the file does not get back. */
  keptConfigs: string[];
}

/** The records to undo, hooks first. A file takes along the hooks and approvals that need its entry. */
export function recordsToUndo(from: string | undefined): InitRecord[] {
  const records = readRecords().filter(
    ({ moves, hooks, approvals }) => hooks || approvals?.length || !moves.every(isUndone),
  );
  const named = records.filter(({ file }) => from === undefined || isSameFile(file, from));
  return records
    .filter((record) =>
      named.some((other) => other === record || hooksNeedEntry(record, other) || onlyApproves(record, other)),
    )
    .sort((a, b) => Number(!a.hooks) - Number(!b.hooks));
}

export function planUndo(record: InitRecord): UndoPlan {
  const file = readClientFile(record.file, record.hooks?.isScript ? script : undefined);
  checkReplaceable(file);
  const changes = mergeChanges(record.moves.flatMap((move) => changesToUndo(move, file)));
  const original = attempt(() => readFileSync(record.backup, "utf8"));
  const isExact = digest(file.text) === record.untouched && original !== undefined;
  return {
    file,
    record,
    text: isExact ? (record.created ? undefined : original) : withoutGuard(file, record, changes, original),
    isExact,
    restored: changes.flatMap((change) => Object.keys(change.add)),
    keptConfigs: record.moves.filter((move) => isWorthKeeping(move, file)).map((move) => move.config),
    ...rulesForEntries(record, file),
  };
}

export function applyUndo({ file, record, text, isExact, keptConfigs }: UndoPlan): void {
  checkReplaceable(file);
  const others = readRecords().filter((other) => other.file !== record.file);
  const dependent = others.find((other) => hooksNeedEntry(other, record) && existsSync(other.file));
  if (dependent) throw new Error(`the hooks in ${dependent.file} still need its entry`);

  if (text === undefined) removeCreated(file.path, record.created ?? file.path);
  else replaceFile(file.path, text);
  const moves = record.moves.filter((move) => keptConfigs.includes(move.config));
  const undone = moves.map((move) => ({ ...move, servers: [], answersHooks: undefined }));
  if (moves.length === 0) rmSync(recordPath(record.file));
  else writeState(recordPath(record.file), { ...record, moves: undone, hooks: undefined, approvals: undefined });
  for (const move of record.moves) if (!moves.includes(move)) rmSync(move.config, { force: true });
  if (record.hooks) removeIdleConfig(record.hooks.launch.config, others);
  if (isExact) rmSync(record.backup);
}

/** This comes after every `applyUndo`, since one of those may rewrite the rule's file. */
export function addCarriedRule(rule: CarriedRule): void {
  replaceFile(rule.file, withItems(readClientFile(rule.file).text, [rule]));
}

/** For hooks or approvals whose file is gone: nothing is left to undo but the record. */
export function forgetHooks(record: InitRecord): void {
  rmSync(recordPath(record.file));
  if (record.hooks) removeIdleConfig(record.hooks.launch.config, readRecords());
}

function rulesForEntries({ moves }: InitRecord, file: ClientFile): UndoneRules {
  const all = findSections(file, locationOf(file.path)).flatMap((section) => {
    const move = moves.find(({ path, servers }) => servers.length > 0 && isDeepStrictEqual(path, section.path));
    const entryName = move && findEntryName(file, move);
    return entryName ? checkUndo(surveyRules(section), entryName, move.servers) : [];
  });
  return { carried: all.flatMap(({ carried }) => carried), lapsing: all.flatMap(({ lapsing }) => lapsing) };
}

function hooksNeedEntry({ hooks }: InitRecord, { moves }: InitRecord): boolean {
  return moves.some((move) => !isUndone(move) && move.config === hooks?.launch.config);
}

/** Whether a file holds nothing of `init`'s but approvals for the other's servers. In any other, they stay and match no tool. */
function onlyApproves({ moves, hooks, approvals = [] }: InitRecord, other: InitRecord): boolean {
  const isForOther = approvals.every(({ config }) => other.moves.some((move) => move.config === config));
  return !hooks && moves.length === 0 && isForOther;
}

function withoutGuard(file: ClientFile, record: InitRecord, changes: Change[], original = ""): string | undefined {
  if (record.hooks?.isScript) return holdsHooks(file) ? undefined : file.text;
  const text = withoutItems(editClientFile(file, changes), record.approvals ?? []);
  if (file.format !== json) return text;
  const before = attempt(() => parseClientText(file.path, original));
  const madeLists = record.moves.flatMap(({ path, answersHooks }) =>
    answersHooks && !valueAt(before, path) ? [path] : [],
  );
  const rest = keepingBom(text, (plain) =>
    madeLists.reduce(removeEmptyJson, record.hooks ? withoutHooks(plain, before) : plain),
  );
  return record.created && /^\s*\{\s*\}\s*$/.test(rest) ? undefined : rest;
}

/** A config that was made for hooks alone goes with the last of them, unless the user has edited it. */
function removeIdleConfig(config: string, others: readonly InitRecord[]): void {
  const isUsed = others.some(
    ({ moves, hooks }) => hooks?.launch.config === config || moves.some((move) => move.config === config),
  );
  if (!isUsed && attempt(() => readFileSync(config, "utf8")) === configTemplate()) rmSync(config);
}

/** A server that the user has since listed again keeps its newer entry. */
function changesToUndo(move: Move, file: ClientFile): Change[] {
  const servers = valueAt(file.root, move.path);
  if (!isObject(servers)) return [];
  const entryName = findEntryName(file, move);
  const missing = move.servers.filter(({ name }) => name === entryName || !Object.hasOwn(servers, name));
  const add = Object.fromEntries(missing.map(({ name, entry }) => [name, entry]));
  return [{ path: move.path, remove: entryName === undefined ? [] : [entryName], add }];
}

function mergeChanges(changes: readonly Change[]): Change[] {
  const byPath = new Map<string, Change>();
  for (const change of changes) {
    const key = JSON.stringify(change.path);
    const { remove = [], add = {} } = byPath.get(key) ?? {};
    byPath.set(key, { ...change, remove: [...remove, ...change.remove], add: { ...add, ...change.add } });
  }
  return [...byPath.values()];
}

/** True if the user edited the config, or took away the list that its servers would return to. */
function isWorthKeeping({ config, configUntouched, path }: Move, file: ClientFile): boolean {
  if (!existsSync(config)) return false;
  return digest(readFileSync(config, "utf8")) !== configUntouched || !isObject(valueAt(file.root, path));
}
