import { rmSync } from "node:fs";
import { attempt } from "../util/errors.js";
import { tryRemove } from "../util/files.js";
import { readState, stateFileFor, stateFilesIn, writeState } from "./folder.js";

export const ALLOWANCE_MINUTES = 60;

/** The user's leave for one stopped message to pass once. It is filed under that message's fingerprint. */
export interface Allowance {
  /** The stopped call that the user was shown. */
  readonly callId: string;
  /** The fingerprints of the findings that it lifts. */
  readonly findings: readonly string[];
  /** Milliseconds since the epoch. */
  readonly expires: number;
}

/** Granting it twice still lets one message through. */
export function grantAllowance(message: string, callId: string, findings: readonly string[]): void {
  for (const file of stateFilesIn("allowances")) if (!readValid(file)) rmSync(file, { force: true });
  const expires = Date.now() + ALLOWANCE_MINUTES * 60_000;
  writeState(fileFor(message), { callId, findings, expires } satisfies Allowance);
}

export function hasAllowances(): boolean {
  return (attempt(() => stateFilesIn("allowances")) ?? []).length > 0;
}

export function findAllowance(message: string): Allowance | undefined {
  return readValid(fileFor(message));
}

/** True for just one caller, however many processes try at once: a file can be removed only once. */
export function spendAllowance(message: string): boolean {
  return tryRemove(fileFor(message));
}

function readValid(file: string): Allowance | undefined {
  const allowance = attempt(() => readState<Allowance>(file));
  return Array.isArray(allowance?.findings) && allowance.expires > Date.now() ? allowance : undefined;
}

function fileFor(message: string): string {
  return stateFileFor("allowances", message);
}
