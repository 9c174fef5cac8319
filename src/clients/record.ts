import { hash } from "node:crypto";
import { readState, stateFilesIn, statePath } from "../state/folder.js";
import type { KeyPath } from "./client.js";
import type { HookLaunch } from "./hooks/hook-file.js";

export const RECORD_VERSION = 1;

/** What `init` did to one client file, which is what `--undo` needs. */
export interface InitRecord {
  v: typeof RECORD_VERSION;
  file: string;
  /** A copy of the file from before the first `init`. */
  backup: string;
  /** The digest of the file while nothing but `init` has changed it since the backup. */
  untouched: string | undefined;
  /** Set if `init` made the file: its path, or that of the topmost folder which was made for it. */
  created?: string | undefined;
  moves: Move[];
  hooks?: HookRecord | undefined;
  approvals?: Approval[] | undefined;
}

/** An item that was added to a list of the client's, so that a moved server stays approved. */
export interface Approval {
  key: KeyPath;
  item: string;
  /** The guard config that the server went into. */
  config: string;
}

/** The guard's hooks in a file. */
export interface HookRecord {
  client: string;
  launch: HookLaunch;
  /** True for a plugin or an executable, which is all the guard's. */
  isScript: boolean;
  isExecutable?: boolean | undefined;
  /** True if the user asked for hooks that need no entry. */
  isStandalone?: boolean | undefined;
}

/** The servers that one guard entry replaced. */
export interface Move {
  client: string;
  project: string | undefined;
  path: KeyPath;
  entryName: string;
  config: string;
  /** The digest of the guard config while nothing but `init` has changed it. */
  configUntouched: string | undefined;
  /** Each server's name in the client, its name in the guard's config, and its entry as it was. */
  servers: { name: string; guardName: string; entry: unknown }[];
  /** True if hooks call the entry, which may then have no servers behind it. */
  answersHooks?: boolean | undefined;
  /** True if the entry and the config are the project's, to be committed. */
  isShared?: boolean | undefined;
}

/** An undone move is remembered if its config was kept, so that a later `init` uses that config again. */
export function isUndone(move: Move): boolean {
  return move.servers.length === 0 && !move.answersHooks;
}

export function readRecords(): InitRecord[] {
  return stateFilesIn("init").flatMap((file) => {
    const record = readState<InitRecord>(file);
    if (record && record.v !== RECORD_VERSION) {
      throw new Error(`${file} was written by a newer Agent Guard. Upgrade it.`);
    }
    return record ?? [];
  });
}

/** How `init` last set up this client's hooks, if it has. */
export function recordedLaunch(client: string, records: readonly InitRecord[]): HookLaunch | undefined {
  return records.find(({ hooks }) => hooks?.client === client)?.hooks?.launch;
}

export function recordPath(file: string): string {
  return statePath("init", `${digest(file).slice(0, 16)}.json`);
}

export function digest(text: string): string {
  return hash("sha256", text);
}
