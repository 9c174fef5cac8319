import type { EvidenceById } from "../detectors/commands/losses.js";
import { gatherEvidence, removalsToExamine } from "../evidence/gather.js";
import type { Inspected } from "./evaluation.js";
import { gatherLeakEvidence } from "./leak-evidence.js";
import type { LeakEvidence } from "./leaks.js";
import type { SessionState } from "./session.js";

/** What the disk has shown of a call. */
export interface CallEvidence {
  readonly removals: EvidenceById | undefined;
  readonly leaks: LeakEvidence | undefined;
}

/** Starts to read the disk, if the message is a call that removes something on it, or may take a secret into or out of a file. */
export function evidenceFor(inspected: Inspected, session: SessionState): Promise<CallEvidence> | undefined {
  const { message, inspection, rules } = inspected;
  const { context, openLeaks } = inspection;
  const { call, server } = context;
  if (message.kind !== "call" || !(openLeaks || call.removals?.length)) return undefined;
  // A git tool may name no path at all.
  const { home = "", bases = [], local } = message.call.paths ?? {};
  const site = call.site ?? (local && call.commands.length === 0 ? { home, bases, local, projects: bases } : undefined);
  const isSecretFile = rules.taint.isSensitiveFile;
  const removals = removalsToExamine(call, isSecretFile);
  if (!site || (removals.length === 0 && !openLeaks)) return undefined;
  const circumstances = { site, server, history: session.history, isSecretFile, mayHoldSecrets: rules.mayHoldSecrets };
  return Promise.all([
    removals.length > 0 ? gatherEvidence(removals, call, circumstances) : undefined,
    openLeaks && gatherLeakEvidence(openLeaks, context, circumstances, { rules, session }),
  ]).then(([removals, leaks]) => ({ removals, leaks }));
}
