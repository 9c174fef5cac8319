import { hash, randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { errorCode } from "../util/errors.js";
import { makePrivateFolder, tryRemove } from "../util/files.js";
import { FILE_IN_USE, retryOn } from "../util/retry.js";

/** A second or more, which outlasts a virus scanner's look at a small file. */
const TRIES_WHILE_IN_USE = 500;

/** Tells the user that something in the state folder cannot be used, and what follows from that. */
export type OnStateProblem = (text: string) => void;

/** A path inside the folder that holds everything the guard keeps. */
export function statePath(...names: string[]): string {
  return join(homedir(), ".agent-guard", ...names);
}

/** The file in `folder` that belongs to `owner`, which may hold any characters. */
export function stateFileFor(folder: string, owner: unknown): string {
  return statePath(folder, `${hash("sha256", JSON.stringify(owner)).slice(0, 32)}.json`);
}

export function stateFilesIn(folder: string, extension = ".json"): string[] {
  const names = existsSync(statePath(folder)) ? readdirSync(statePath(folder)) : [];
  return names.filter((name) => name.endsWith(extension)).map((name) => statePath(folder, name));
}

/** Gives undefined if the file does not exist. */
export function readState<T>(file: string): T | undefined {
  try {
    return JSON.parse(retryOn(FILE_IN_USE, () => readFileSync(file, "utf8"), TRIES_WHILE_IN_USE));
  } catch (error) {
    if (errorCode(error) === "ENOENT") return undefined;
    throw new Error(`Cannot read ${file}: ${(error as Error).message}`);
  }
}

/** Replaces the file in one step, so that no reader sees half of it. Only its owner can read it. */
export function writeState(file: string, value: unknown): void {
  makePrivateFolder(dirname(file));
  const draft = `${file}.${randomUUID()}.tmp`;
  try {
    writeFileSync(draft, `${JSON.stringify(value)}\n`, { mode: 0o600 });
    retryOn(FILE_IN_USE, () => renameSync(draft, file), TRIES_WHILE_IN_USE);
  } catch (error) {
    tryRemove(draft);
    throw error;
  }
}

/** Removes from a folder all but its `count` newest entries, and those that were last changed over `maxAgeMs` ago. */
export function pruneState(folder: string, extension: string, count: number, maxAgeMs: number): void {
  for (const [rank, { path, time }] of newestFirst(stateFilesIn(folder, extension)).entries()) {
    if (rank >= count || time < Date.now() - maxAgeMs) rmSync(path, { recursive: true, force: true });
  }
}

/** A file that another process has removed meanwhile comes last. */
export function newestFirst(paths: readonly string[]): { path: string; time: number }[] {
  const timed = paths.map((path) => ({ path, time: statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 }));
  return timed.sort((a, b) => b.time - a.time);
}
