import { existsSync, rmSync, writeFileSync } from "node:fs";
import { makePrivateFolder } from "../util/files.js";
import { statePath } from "./folder.js";

/** The second is for a disk that is too full to make the state folder. */
export function killFlagPaths(): [string, string] {
  return [statePath("killed"), `${statePath()}.killed`];
}

/** The flag halts every guard of this user for as long as its file exists. The file is empty, so it needs no space. */
export class KillFlag {
  readonly #files = killFlagPaths();

  get isSet(): boolean {
    return this.#files.some((file) => existsSync(file));
  }

  set(on: boolean): void {
    if (on) this.#create();
    else for (const file of this.#files) if (existsSync(file)) rmSync(file, { force: true });
  }

  #create(): void {
    const [usual, fallback] = this.#files;
    try {
      makePrivateFolder(statePath());
      writeFileSync(usual, "", { mode: 0o600 });
    } catch {
      writeFileSync(fallback, "", { mode: 0o600 });
    }
  }
}
