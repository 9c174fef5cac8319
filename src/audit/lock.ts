import { mkdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import lockfile from "proper-lockfile";
import { errorCode } from "../util/errors.js";

const STALE_MS = 2000;

// proper-lockfile loads signal-exit, which ends the process on any signal that nobody else listens to.
// Node ignores this one, so that a write past a file size limit merely fails.
process.on("SIGXFSZ", () => {});

/**
 * Runs `work` while other writers wait. The lock lets a change of turn finish undisturbed; the chain's safety does
 * not rest on it (see `Turn`), so losing it is harmless. `work` is synchronous: a busy proxy never holds the lock.
 */
export async function withLock(log: string, work: () => void): Promise<void> {
  // Not `.lock`: the Python original leaves a regular file of that name, which could never be acquired.
  const lockfilePath = `${log}.mutex`;
  let release = tryLock(log, lockfilePath);
  for (let since = performance.now(); release === undefined; release = tryLock(log, lockfilePath)) {
    await sleep(1 + Math.random() * 4);
    if (performance.now() - since < STALE_MS) continue;
    // The library goes by the lock's date, which is in the future once the clock has been set back.
    rmSync(lockfilePath, { recursive: true, force: true });
    since = performance.now();
  }
  try {
    work();
  } finally {
    release();
  }
}

function tryLock(log: string, lockfilePath: string): (() => void) | undefined {
  mkdirSync(dirname(log), { recursive: true, mode: 0o700 });
  try {
    return lockfile.lockSync(log, { lockfilePath, realpath: false, stale: STALE_MS, onCompromised: () => {} });
  } catch (error) {
    // A lock vanishes under its new owner when a rival reclaims the same stale one.
    if (errorCode(error) === "ELOCKED" || errorCode(error) === "ENOENT") return undefined;
    throw error;
  }
}
