import { existsSync, rmSync } from "node:fs";
import { statePath, writeState } from "./folder.js";

/** The flag halts every proxy of this user for as long as its file exists. */
export class KillFlag {
  readonly #file = statePath("killed");

  get isSet(): boolean {
    return existsSync(this.#file);
  }

  set(on: boolean): void {
    if (on) writeState(this.#file, { since: new Date().toISOString() });
    else rmSync(this.#file, { force: true });
  }
}
