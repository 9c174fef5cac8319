import { posix } from "node:path";
import { inFolder, MAX_FOLDER_LENGTH } from "../shell/folder.js";
import type { Operand } from "./types.js";

/** Every later removal is compared with each. */
const MAX_PATHS = 50;

/** What a script has removed or moved away so far. A `cd` into it fails, and leaves the shell where it was. */
export class GoneFolders {
  readonly #paths: string[] = [];

  add(operands: readonly Operand[]): void {
    for (const { written, folder } of operands.slice(0, MAX_PATHS - this.#paths.length)) {
      const path = posix.join(inFolder(written, folder).slice(0, MAX_FOLDER_LENGTH), "/");
      this.#paths.push(path);
    }
  }

  includes(folder: string | undefined): boolean {
    if (folder === undefined) return false;
    const path = posix.join(folder, "/");
    return this.#paths.some((gone) => path.startsWith(gone));
  }
}
