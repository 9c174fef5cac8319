import { type Pin, type Pins, pinsStamp, readPins, writePins } from "../state/pins.js";
import { fewPerTurn } from "../util/turns.js";
import type { Guard } from "./guard.js";
import type { Layout } from "./layout.js";
import { newCallId } from "./message.js";
import type { Verdict } from "./verdict.js";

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
    const currentStamp = (): string => pinsStamp(guard.config.file, server);
    const stamp = currentStamp();
    const read = (): Pins => readPins(guard.config.file, server, (text) => guard.warn("state_damaged", text, server));
    const before = read();
    const judgeTool = (body: Tool): Promise<Verdict<Tool>> => {
      const call = { id: newCallId(), server, tool: body.name };
      return guard.judge({ kind: "tool_definition", call, body, layout, pin: before.accepted.get(body.name) });
    };
    const judging: Promise<Verdict<Tool>>[] = [];
    for await (const tool of fewPerTurn(tools)) {
      // Tools that queued up behind a heavy one would all be judged in one turn.
      const heavy = guard.lanes.from(server);
      if (heavy) await heavy;
      judging.push(judgeTool(tool));
    }
    const verdicts = await Promise.all(judging);
    // `approve` or another proxy may have written meanwhile. The old stamp then has the next poll judge again.
    const isOutdated = currentStamp() !== stamp;
    const pins = isOutdated ? read() : before;
    const isStillValid = (tool: string): boolean => isSame(before.accepted.get(tool), pins.accepted.get(tool));
    const repinned = tools.filter(
      ({ name }, index) => isStillValid(name) && updatePin(pins, name, verdicts[index] as Verdict<Tool>),
    );
    if (repinned.length > 0) this.#trySave(() => writePins(pins));
    const awaitsApproval = pins.held.size > 0 || verdicts.some(isBlockedForChange);
    if (awaitsApproval) this.#awaited.set(server, isOutdated ? stamp : currentStamp());
    return verdicts;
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
function updatePin({ accepted, held }: Pins, tool: string, verdict: Verdict<unknown>): boolean {
  const { pin } = verdict;
  const isIn = (list: Pins["accepted"]): boolean => isSame(list.get(tool), pin);
  const isHeld = isBlockedForChange(verdict) && !isIn(accepted);
  const isReleased = !isHeld && held.delete(tool);
  const list = isHeld ? held : accepted;
  if (!pin || !(isHeld || verdict.allowed) || isIn(list)) return isReleased;
  list.set(tool, pin);
  return true;
}

function isSame(one: Pin | undefined, other: Pin | undefined): boolean {
  return one === other || JSON.stringify(one) === JSON.stringify(other);
}

function isBlockedForChange({ decisions }: Verdict<unknown>): boolean {
  return decisions.some(({ finding, action }) => finding.detection === "tool_changed" && action === "block");
}
