import { randomBytes } from "node:crypto";
import { existsSync, linkSync, rmSync } from "node:fs";
import { attempt } from "../util/errors.js";
import { type OnStateProblem, readState, statePath, writeState } from "./folder.js";

const KEY_BYTES = 32;

/** The key behind placeholders and fingerprints. It is made at first use, and shared by all of the user's guards. */
export function loadUserKey(onProblem: OnStateProblem): Buffer {
  const file = statePath("key.json");
  const fresh = randomBytes(KEY_BYTES);
  const stored = { v: 1, key: fresh.toString("hex") };
  try {
    if (!existsSync(file)) createOnce(file, stored);
    const key = attempt(() => Buffer.from(readState<typeof stored>(file)?.key ?? "", "hex"));
    if (key?.length === KEY_BYTES) return key;
    writeState(file, stored);
    onProblem(`${file} was damaged and has been replaced: earlier placeholders and credentials are no longer known`);
  } catch (error) {
    onProblem(
      `cannot write ${file}, so placeholders and credentials last only this session: ${(error as Error).message}`,
    );
  }
  return fresh;
}

/** A link appears whole or not at all, and never replaces a file. So two guards that start at once get one key. */
function createOnce(file: string, value: unknown): void {
  const draft = `${file}.${randomBytes(8).toString("hex")}.tmp`;
  writeState(draft, value);
  try {
    linkSync(draft, file);
  } catch (error) {
    if (!existsSync(file)) throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}
