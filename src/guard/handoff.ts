import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { basename } from "node:path";
import { newestFirst, pruneState, readState, stateFilesIn, statePath, writeState } from "../state/folder.js";
import type { Fingerprinter } from "../taint/lookup/fingerprinter.js";
import { attempt } from "../util/errors.js";
import { digestOf } from "./identity.js";

const FOLDER = "handoffs";
/** The user may take this long over the client's own prompt, which comes between the hook and the call. */
const LIFETIME_MS = 3_600_000;
/** Nobody takes those of a declined call, or of a proxy that has no rule over a session. */
const MAX_WAITING = 200;

interface Handoff {
  readonly session: string;
  readonly expires: number;
}

/**
 * MCP does not tell a proxy which of a client's sessions a call belongs to. The hook that runs just before the call
 * knows, and leaves word. A call is recognised by its arguments, since clients and the proxy both respell tools' names.
 */
export function leaveHandoff(session: string, args: unknown, fingerprinter: Fingerprinter): void {
  if (stateFilesIn(FOLDER).length >= MAX_WAITING) pruneState(FOLDER, ".json", MAX_WAITING / 2, LIFETIME_MS);
  const file = statePath(FOLDER, `${keyOf(args, fingerprinter)}-${randomUUID()}.json`);
  writeState(file, { session, expires: Date.now() + LIFETIME_MS } satisfies Handoff);
}

/** The session whose hook has announced such a call. Each handoff is taken once. */
export function takeHandoff(args: unknown, fingerprinter: Fingerprinter): string | undefined {
  const waiting = attempt(() => stateFilesIn(FOLDER)) ?? [];
  if (waiting.length === 0) return undefined;
  const key = keyOf(args, fingerprinter);
  for (const { path: file } of newestFirst(waiting.filter((one) => basename(one).startsWith(key)))) {
    const handoff = attempt(() => readState<Handoff>(file));
    attempt(() => rmSync(file));
    if (handoff && handoff.expires > Date.now()) return handoff.session;
  }
  return undefined;
}

function keyOf(args: unknown, fingerprinter: Fingerprinter): string {
  return fingerprinter.idOf(digestOf(args ?? {}));
}
