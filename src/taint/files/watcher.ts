import { lstatSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { findPlaceholders } from "../../detectors/text/placeholder.js";
import { forgetMaskedFile, noteMaskedFile, recentlyMaskedFiles, wasMasked } from "../../state/masked-files.js";
import { attempt } from "../../util/errors.js";
import type { MaskedValue } from "../placeholders.js";
import { dropOldest, touch } from "../recent.js";
import { putBack, stampOf } from "./put-back.js";
import { MAX_FILE_BYTES, readSecretFile, type SecretFile, type SecretSearch } from "./secret-file.js";

export const MAX_WATCHED_FILES = 1000;
/** How much of the files of earlier sessions is scanned at one go. */
const RESUME_BYTES = 2 * 1024 * 1024;

interface Watched {
  readonly valuesByTag: Map<string, MaskedValue>;
  /** The file's stamp at the last look, and when its content was last checked. */
  seen: string;
  checked: string;
  /** The stamp at which a failure was last reported. */
  failed?: string;
}

export type Repair = { readonly path: string } & ({ readonly count: number } | { readonly error: Error });

/**
 * Watches the local files in which a secret was masked, since a client's own tools can write a placeholder to them.
 * It polls: unlike a system's watches, that survives any way of saving a file, and works alike on every platform.
 */
export class MaskedFileWatcher {
  /** By real path, and least recently masked first. */
  readonly #files = new Map<string, Watched>();
  #toResume: string[] | undefined;

  /** Starts or goes on watching a file that holds these values. */
  watch(path: string, valuesByTag: Iterable<readonly [string, MaskedValue]>): void {
    this.#add(path, valuesByTag);
    // Without the note the file is still watched, until this session ends.
    attempt(() => noteMaskedFile(path));
  }

  /** Whether any of the user's guards has masked a secret in this file. */
  isMasked(path: string): boolean {
    return this.#files.has(path) || wasMasked(path);
  }

  read(path: string, search: SecretSearch): SecretFile {
    return readSecretFile(path, search, this.#files.get(path)?.valuesByTag);
  }

  /** Watches some more of the files that earlier sessions masked, whose placeholders a model may still have. */
  resume(search: SecretSearch): void {
    this.#toResume ??= recentlyMaskedFiles(MAX_WATCHED_FILES).reverse();
    for (let budget = RESUME_BYTES; budget > 0 && this.#files.size < MAX_WATCHED_FILES; ) {
      const path = this.#toResume.pop();
      if (path === undefined) return;
      const { text, valuesByTag } = this.read(path, search);
      if (valuesByTag.size > 0) this.#add(path, valuesByTag);
      // Another guard may be about to mend a file that holds placeholders.
      else if (findPlaceholders(text).length === 0) forgetMaskedFile(path);
      budget -= text.length;
    }
  }

  /** Mends the files that have changed. Unless this is the last look, one that is still changing waits for the next. */
  poll(isLast: boolean): Repair[] {
    return [...this.#files].flatMap(([path, watched]) => {
      const stats = attempt(() => lstatSync(path, { throwIfNoEntry: false }));
      if (!stats?.isFile() || stats.size > MAX_FILE_BYTES) return [];
      const stamp = stampOf(stats);
      const hasSettled = stamp === watched.seen || isLast;
      watched.seen = stamp;
      if (!hasSettled || stamp === watched.checked) return [];
      try {
        // A link in the place of a folder above the file would lead the key somewhere else.
        const count = realpathSync(path) === resolve(path) ? putBack(path, stats, watched.valuesByTag) : 0;
        watched.checked = stamp;
        return count > 0 ? { path, count } : [];
      } catch (error) {
        const isReported = watched.failed === stamp;
        watched.failed = stamp;
        return isReported ? [] : { path, error: error as Error };
      }
    });
  }

  #add(path: string, values: Iterable<readonly [string, MaskedValue]>): void {
    const watched = this.#files.get(path) ?? { valuesByTag: new Map(), seen: "", checked: "" };
    for (const [tag, value] of values) watched.valuesByTag.set(tag, value);
    touch(this.#files, path, watched);
    dropOldest(this.#files, () => this.#files.size > MAX_WATCHED_FILES);
  }
}
