import type { EvidenceById } from "../detectors/commands/losses.js";
import { gatherEvidence, removalsToExamine } from "../evidence/gather.js";
import { noteCall, noteResult } from "../evidence/history.js";
import type { Inspected } from "./evaluation.js";
import type { SessionState } from "./session.js";

/** Starts to read the disk, if the message is a call that removes something on it. */
export function evidenceFor(inspected: Inspected, { history }: SessionState): Promise<EvidenceById> | undefined {
  const { message, inspection, rules } = inspected;
  const { call, server } = inspection.context;
  if (message.kind !== "call" || !call.site || !call.removals?.length) return undefined;
  const isSecretFile = rules.taint.isSensitiveFile;
  const removals = removalsToExamine(call, isSecretFile);
  if (removals.length === 0) return undefined;
  return gatherEvidence(removals, call, { site: call.site, server, history, isSecretFile });
}

/** What comes into being between an allowed call and its result is the agent's own. */
export function noteRunning({ message, inspection: { context } }: Inspected, { history }: SessionState): void {
  if (message.kind === "call") noteCall(history, context.callId, context.call);
}

export function noteEnded({ message, inspection: { context } }: Inspected, { history }: SessionState): void {
  if (message.kind === "result") noteResult(history, context.callId, context.server, context.call);
}
