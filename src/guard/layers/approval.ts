import { existsSync, rmSync } from "node:fs";
import { type Action, DEFAULT_ACTIONS, isLooser } from "../../config/actions.js";
import type { Config, Exception } from "../../config/schema.js";
import { readState, stateFileFor, writeState } from "../../state/folder.js";
import { attempt } from "../../util/errors.js";

const DEFAULTS: Readonly<Record<string, Action>> = DEFAULT_ACTIONS;

/** The settings of a project that would let more through than the defaults do, each with its line. */
export function looseningLines(config: Config): string[] {
  const { mode, actions, exceptions, taint, lines } = config;
  const found: [setting: string, value: unknown][] = [];
  if (mode === "audit-only") found.push(["mode", mode]);
  for (const [detection, action] of Object.entries(actions)) {
    if (loosens({ detection, action } as Exception)) found.push([`actions.${detection}`, action]);
  }
  for (const [at, exception] of exceptions.entries()) {
    if (loosens(exception)) found.push([`exceptions.${at}`, exception]);
  }
  for (const [at, host] of taint.trusted_hosts.entries()) found.push([`taint.trusted_hosts.${at}`, host]);
  // The values as they were read, since a YAML alias could make the text look like something else.
  return found.map(
    ([setting, value]) => `line ${lines[setting]}: ${setting.replace(/\.\d+$/, "")}: ${JSON.stringify(value)}`,
  );
}

function loosens({ detection = "*", action }: Exception): boolean {
  return isLooser(action, detection === "*" ? "block" : (DEFAULTS[detection] ?? "allow"));
}

/** An approval is for one text at one path. */
export function isApproved({ file, hash }: Config): boolean {
  const record = recordFor(file);
  return existsSync(record) && attempt(() => readState<{ hash: string }>(record))?.hash === hash;
}

export function setApproved({ file, hash }: Config, isGiven: boolean): void {
  if (isGiven) writeState(recordFor(file), { v: 1, file, hash });
  else rmSync(recordFor(file), { force: true });
}

function recordFor(file: string): string {
  return stateFileFor("projects", file);
}
