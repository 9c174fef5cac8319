import { attempt } from "../util/errors.js";
import { readState, stateFileFor, writeState } from "./folder.js";

/**
 * What a server last gave as its instructions. The client's handshake is answered before servers have started,
 * and this is what it is told. Undefined if the server was never started; empty if it gave none.
 */
export function recallInstructions(owner: unknown): string | undefined {
  // A cache: if it is damaged, the next handshake fills it again.
  const text = attempt(() => readState<{ text: unknown }>(stateFileFor("instructions", owner))?.text);
  return typeof text === "string" ? text : undefined;
}

export function rememberInstructions(owner: unknown, text: string): void {
  if (recallInstructions(owner) !== text) writeState(stateFileFor("instructions", owner), { v: 1, text });
}
