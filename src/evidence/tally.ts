import { isWithin } from "../classify/paths/spelling.js";
import type { Evidence, Loss } from "../classify/removal/types.js";

/** Past this many, counting on would change nothing that is said or done. */
const MAX_LOSSES = 500;

/** What has been found so far of one removal. */
export class RemovalTally {
  /** The target that is being examined, as it was written. */
  target = "";
  /** What the same line moves to safety first. It is no loss, but the move may fail. */
  movedOut: readonly string[] = [];
  #isHarmless = true;
  #isComplete = true;
  readonly #lost = new Set<string>();
  readonly #losses = new Map<string, Loss>();

  /** Something would go that is not worth a question, but is no reason to lift a stop either. */
  keepStop(): void {
    this.#isHarmless = false;
  }

  cannotTell(): void {
    this.#isHarmless = false;
    this.#isComplete = false;
  }

  /** Ends an examination that failed, or ran into a limit. Unless it `mayTakeNothing`, that is worth a question. */
  giveUp(mayTakeNothing: boolean): void {
    this.cannotTell();
    if (this.#losses.size === 0 && !mayTakeNothing) this.lose("unchecked", "");
    for (const [key, loss] of this.#losses)
      if (loss.target === this.target) this.#losses.set(key, { ...loss, isCut: true });
  }

  lose(kind: Loss["kind"], path: string): void {
    this.keepStop();
    if (this.#lost.has(path) || this.movedOut.some((moved) => isWithin(path, moved))) return;
    this.#lost.add(path);
    const key = `${kind} ${this.target}`;
    const count = (this.#losses.get(key)?.count ?? 0) + 1;
    this.#losses.set(key, { kind, target: this.target, count, isCut: false });
    if (this.#lost.size >= MAX_LOSSES) throw new Error("enough has been found");
  }

  get evidence(): Evidence {
    return { isHarmless: this.#isHarmless, isComplete: this.#isComplete, losses: [...this.#losses.values()] };
  }
}
