import { setImmediate as nextTurn } from "node:timers/promises";
import { type Pin, type Pins, pinsStamp, readPins, writePins } from "../state/pins.js";
import type { Guard } from "./guard.js";
import type { Layout } from "./layout.js";
import { newCallId } from "./message.js";
import type { Verdict } from "./verdict.js";

/** A long list must not keep other servers' calls waiting. */
const TOOLS_PER_TURN = 32;

/** Runs a write to the state folder and reports its failure, or skips it in a dry run. */
export type TrySave = (write: () => void) => void;

/** Judges tools' definitions against their pins, and keeps the pins up to date. */
export class ToolPinning {
  readonly #guard: Guard;
  readonly #trySave: TrySave;
  /** For each server with a changed tool that waits for `approve`: the stamp of its pins. */
  readonly #awaited = new Map<string, string>();

  constructor(guard: Guard, trySave: TrySave) {
    this.#guard = guard;
    this.#trySave = trySave;
  }

  /** Takes one server's whole list. */
  async judge<Tool extends { name: string }>(
    server: string,
    tools: readonly Tool[],
    layout: Layout,
  ): Promise<Verdict<Tool>[]> {
    const guard = this.#guard;
    const pins = readPins(guard.config.file, server, (text) => guard.warn("state_damaged", text, server));
    const judgeTool = async (body: Tool): Promise<{ verdict: Verdict<Tool>; isRepinned: boolean }> => {
      const call = { id: newCallId(), server, tool: body.name };
      const evaluation = guard.evaluate({
        kind: "tool_definition",
        call,
        body,
        layout,
        pin: pins.accepted.get(body.name),
      });
      const verdict = await guard.commit(evaluation);
      const pin = "fault" in evaluation ? undefined : evaluation.inspection.pin;
      return { verdict, isRepinned: updatePin(pins, body.name, pin, verdict) };
    };
    const judging: ReturnType<typeof judgeTool>[] = [];
    for (const tool of tools) if (judging.push(judgeTool(tool)) % TOOLS_PER_TURN === 0) await nextTurn();
    const judged = await Promise.all(judging);
    if (judged.some(({ isRepinned }) => isRepinned)) this.#trySave(() => writePins(pins));
    if (pins.held.size > 0) this.#awaited.set(server, pinsStamp(guard.config.file, server));
    return judged.map(({ verdict }) => verdict);
  }

  /** Whether the user has answered for a held tool since the last look. Its server's tools are then judged again. */
  pollApprovals(): boolean {
    const answered = [...this.#awaited].filter(
      ([server, stamp]) => pinsStamp(this.#guard.config.file, server) !== stamp,
    );
    for (const [server] of answered) this.#awaited.delete(server);
    return answered.length > 0;
  }
}

/** A definition that passes is accepted, and one that is blocked for its change is held. Says whether that is new. */
function updatePin({ accepted, held }: Pins, tool: string, pin: Pin | undefined, verdict: Verdict<unknown>): boolean {
  const isHeld = verdict.decisions.some(
    ({ finding, action }) => finding.detection === "tool_changed" && action === "block",
  );
  const isReleased = !isHeld && held.delete(tool);
  const list = isHeld ? held : accepted;
  if (!pin || !(isHeld || verdict.allowed) || JSON.stringify(list.get(tool)) === JSON.stringify(pin)) return isReleased;
  list.set(tool, pin);
  return true;
}
