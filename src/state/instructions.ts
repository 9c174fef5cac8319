import { readState, stateFileFor, writeState } from "./folder.js";

/**
 * What a server last gave as its instructions. The client's handshake is answered before servers have started,
 * and this is what it is told. Undefined if the server was never started; empty if it gave none.
 */
export function recallInstructions(owner: unknown): string | undefined {
  try {
    return readState<{ text: string }>(stateFileFor("instructions", owner))?.text;
  } catch {
    // A cache: the next handshake fills it again.
    return undefined;
  }
}

export function rememberInstructions(owner: unknown, text: string): void {
  if (recallInstructions(owner) !== text) writeState(stateFileFor("instructions", owner), { v: 1, text });
}
