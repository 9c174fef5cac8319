import { existsSync, readFileSync, rmSync } from "node:fs";
import { writeState } from "../state/folder.js";
import { isFields, valueAt } from "./client.js";
import { type ClientFile, editClientFile, readClientFile } from "./client-file.js";
import type { Change } from "./formats/format.js";
import { findEntryName } from "./guard-entry.js";
import { digest, type InitRecord, type Move, recordPath } from "./record.js";
import { checkReplaceable, replaceFile } from "./write.js";

/** Everything that `init --undo` would do to one client file. Making it writes nothing. */
export interface UndoPlan {
  file: ClientFile;
  record: InitRecord;
  text: string;
  /** Whether `text` is the backup, byte for byte. */
  isExact: boolean;
  restored: string[];
  /** Guard configs that hold something which the file does not get back. */
  keptConfigs: string[];
}

export function planUndo(record: InitRecord): UndoPlan {
  const file = readClientFile(record.file);
  checkReplaceable(file);
  const changes = mergeChanges(record.moves.flatMap((move) => reverse(move, file)));
  const isExact = digest(file.text) === record.untouched && existsSync(record.backup);
  return {
    file,
    record,
    text: isExact ? readFileSync(record.backup, "utf8") : editClientFile(file, changes),
    isExact,
    restored: changes.flatMap((change) => Object.keys(change.add)),
    keptConfigs: record.moves.filter((move) => isWorthKeeping(move, file)).map((move) => move.config),
  };
}

export function applyUndo({ file, record, text, isExact, keptConfigs }: UndoPlan): void {
  checkReplaceable(file);
  replaceFile(file.path, text);
  const moves = record.moves.filter((move) => keptConfigs.includes(move.config));
  if (moves.length === 0) rmSync(recordPath(record.file));
  else writeState(recordPath(record.file), { ...record, moves: moves.map((move) => ({ ...move, servers: [] })) });
  for (const move of record.moves) if (!moves.includes(move)) rmSync(move.config, { force: true });
  if (isExact) rmSync(record.backup);
}

/** A server that the user has since listed again keeps its newer entry. */
function reverse(move: Move, file: ClientFile): Change[] {
  const servers = valueAt(file.root, move.path);
  if (!isFields(servers)) return [];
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
  return digest(readFileSync(config, "utf8")) !== configUntouched || !isFields(valueAt(file.root, path));
}
