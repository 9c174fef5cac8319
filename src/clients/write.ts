import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { basename, dirname } from "node:path";
import { statePath } from "../state/folder.js";
import { errorCode } from "../util/errors.js";
import { makePrivateFolder } from "../util/files.js";
import type { ClientFile } from "./client-file.js";
import { digest } from "./record.js";

/** Throws if the file is read-only, or if its client has saved it since it was read. */
export function checkReplaceable(file: ClientFile): void {
  if (!isReplaceable(file)) throw new Error("it or its folder is read-only");
  const isChanged = file.isNew ? fs.existsSync(file.path) : fs.readFileSync(file.path, "utf8") !== file.text;
  if (isChanged) throw new Error("it changed meanwhile; run the command again");
}

export function isReplaceable(file: ClientFile): boolean {
  try {
    if (!file.isNew) fs.accessSync(file.path, fs.constants.W_OK);
    fs.accessSync(dirname(firstMissing(file.path) ?? file.path), fs.constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** The topmost folder that writing the file would make, or else the file itself. Undefined if it exists. */
export function firstMissing(path: string): string | undefined {
  return fs.existsSync(path) ? undefined : (firstMissing(dirname(path)) ?? path);
}

/** Removes a file, and the folders up to `created` that this leaves empty. */
export function removeCreated(path: string, created: string): void {
  fs.rmSync(path);
  for (let folder = dirname(path); folder.startsWith(created); folder = dirname(folder)) {
    if (fs.readdirSync(folder).length > 0) return;
    fs.rmdirSync(folder);
  }
}

/** Replaces a file, in one step where it can, keeping its mode, its owner and any link to it. A new file is private. */
export function replaceFile(path: string, text: string): void {
  const old = fs.statSync(path, { throwIfNoEntry: false });
  const isHardLinked = old !== undefined && old.nlink > 1;
  if (isHardLinked || !swapFile(path, text, old)) fs.writeFileSync(path, text, { mode: 0o600, flush: true });
}

/** False if the file cannot be replaced by a rename: we cannot keep its owner, or it is mounted, as in a container. */
function swapFile(path: string, text: string, old: fs.Stats | undefined): boolean {
  const target = old ? fs.realpathSync(path) : path;
  const draft = `${target}.${randomUUID()}.tmp`;
  makePrivateFolder(dirname(target));
  try {
    fs.writeFileSync(draft, text, { mode: 0o600, flush: true });
    if (old) {
      const made = fs.statSync(draft);
      if (made.uid !== old.uid || made.gid !== old.gid) fs.chownSync(draft, old.uid, old.gid);
      fs.chmodSync(draft, old.mode);
    }
    fs.renameSync(draft, target);
    return true;
  } catch (error) {
    if (["EPERM", "EBUSY"].includes(errorCode(error) ?? "")) return false;
    throw error;
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

/** Backups go in the guard's private folder, never beside a file that may be in a repository. */
export function backupPath(path: string, text: string): string {
  return statePath("backups", `${digest(path + text).slice(0, 12)}-${basename(path)}`);
}
