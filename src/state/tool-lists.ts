import { attempt } from "../util/errors.js";
import { readState, stateFileFor, writeState } from "./folder.js";

/** The tools that a server last listed, as JSON text. Undefined if it was never waited for. */
export function recallTools(owner: unknown): string | undefined {
  // A cache: if it is damaged, the next list fills it again.
  const tools = attempt(() => readState<{ tools: unknown }>(stateFileFor("tool-lists", owner))?.tools);
  return typeof tools === "string" ? tools : undefined;
}

export function rememberTools(owner: unknown, tools: string): void {
  if (recallTools(owner) !== tools) writeState(stateFileFor("tool-lists", owner), { v: 1, tools });
}
