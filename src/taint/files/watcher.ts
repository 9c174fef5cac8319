import { lstatSync, readdirSync, realpathSync, type Stats } from "node:fs";
import { posix, resolve } from "node:path";
import { findPlaceholders } from "../../detectors/text/placeholder.js";
import { forgetMaskedFile, MaskedFileNotes, noteMaskedFile, wasMasked } from "../../state/masked-files.js";
import type { TextEncoding } from "../../util/encoding.js";
import { attempt } from "../../util/errors.js";
import { DAY_MS } from "../../util/time.js";
import type { MaskedValue } from "../placeholders.js";
import { touch } from "../recent.js";
import { repairFile } from "./repair.js";
import { type FileRules, MAX_FILE_BYTES, readSecretFile, type SecretFile } from "./secret-file.js";

export const MAX_WATCHED_FILES = 1000;
/** How much of the files that other sessions masked is scanned in one poll. */
const SCAN_BYTES_PER_POLL = 2 * 1024 * 1024;
/** The first poll comes before the handshake, which a larger file would delay. Such a file waits for the second. */
const SMALL_FILE_BYTES = 256 * 1024;
/** A file may be half written, so it is left alone while it changes, but for no more than this many polls. */
const MAX_POLLS_WAITED = 2;
/** A file that is gone may come back, as with another branch. */
const ABSENT_MS = 30 * DAY_MS;
const MAX_SIBLINGS = 1000;

/** What a file held when it was last read. */
interface Content {
  readonly valuesByTag: ReadonlyMap<string, MaskedValue>;
  readonly encoding: TextEncoding;
  readonly readAt: number;
}

interface Watched {
  content: Content;
  /** Set for a file that another session has masked, until its secrets have been read: when that was. */
  notedAt?: number | undefined;
  /** As it was at the last poll. */
  seen?: Stats | undefined;
  pollsWaited: number;
  /** Its stamp when it was last checked for placeholders, and when a failure was last reported. */
  checked?: string;
  failed?: string;
}

const UNREAD: Content = { valuesByTag: new Map(), encoding: "utf8", readAt: 0 };

export type Repair = { readonly path: string } & ({ readonly count: number } | { readonly error: Error });

/**
 * Watches the local files in which a secret was masked, since a client's own tools can write a placeholder to them.
 * It polls: unlike a system's watches, that survives any way of saving a file, and works alike on every platform.
 */
export class MaskedFileWatcher {
  /** Unset on a thread whose files another watches, which would otherwise read them again on seeing the note. */
  writesNotes = true;
  /** By real path, and least recently masked first. */
  readonly #files = new Map<string, Watched>();
  readonly #notes = new MaskedFileNotes();

  get paths(): Iterable<string> {
    return this.#files.keys();
  }

  /** Whether any of the user's guards has masked a secret in this file. */
  isMasked(path: string): boolean {
    return this.#files.has(path) || wasMasked(path);
  }

  read(path: string, rules: FileRules, expected?: Iterable<MaskedValue>): SecretFile {
    return readSecretFile(path, rules, this.#files.get(path)?.content.valuesByTag, expected);
  }

  /** Starts or goes on watching a file that has just been read, and tells the user's other guards. */
  watch(path: string, file: Omit<Content, "readAt">, rules: Pick<FileRules, "isSensitive">): void {
    const watched = this.#entryFor(path, rules);
    // If the note cannot be written, the file is still watched until this session ends.
    const isNews = file.valuesByTag.size > watched.content.valuesByTag.size || !wasMasked(path);
    if (isNews && this.writesNotes) attempt(() => noteMaskedFile(path));
    update(watched, file);
  }

  /** Goes on watching a file whose values for these tags are all known. False if it has to be read for that. */
  renew(path: string, tags: readonly string[]): boolean {
    const watched = this.#files.get(path);
    if (!watched || !tags.every((tag) => watched.content.valuesByTag.has(tag)) || !wasMasked(path)) return false;
    touch(this.#files, path, watched);
    return true;
  }

  /** The files that this session has read, by path. */
  contents(): [string, Content][] {
    return [...this.#files].flatMap(([path, { content }]) => (content === UNREAD ? [] : [[path, content]]));
  }

  /** Watches a file that another thread has read. */
  adopt(path: string, content: Content, rules: Pick<FileRules, "isSensitive">): void {
    const known = this.#files.get(path)?.content.valuesByTag;
    const valuesByTag = known?.size ? new Map([...known, ...content.valuesByTag]) : content.valuesByTag;
    this.watch(path, { ...content, valuesByTag }, rules);
  }

  /** Repairs the files that have changed. Unless this is the last poll, one that is still changing waits. */
  poll(rules: FileRules, isLast: boolean): Repair[] {
    for (const { path, time } of this.#notes.readNew()) {
      const watched = this.#entryFor(path, rules);
      // A note that is older than our own reading, such as our own, says nothing new.
      if (time >= watched.content.readAt + 1) watched.notedAt = time;
    }
    let scanBudget = SCAN_BYTES_PER_POLL;
    return [...this.#files].reverse().flatMap(([path, watched]) => {
      const { seen } = watched;
      const stats = statsOf(path);
      watched.seen = stats;
      if (!stats) {
        if (seen) this.#followRename(path, seen, watched, rules);
        else if (watched.notedAt !== undefined && watched.notedAt < Date.now() - ABSENT_MS) this.#forget(path);
        return [];
      }
      const isDue = seen !== undefined || isLast || stats.size <= SMALL_FILE_BYTES;
      if (watched.notedAt !== undefined && isDue && scanBudget > 0) scanBudget -= this.#scan(path, watched, rules);
      const isChanging = !isLast && (!seen || stampOf(seen) !== stampOf(stats));
      watched.pollsWaited = isChanging && watched.pollsWaited < MAX_POLLS_WAITED ? watched.pollsWaited + 1 : 0;
      return watched.pollsWaited > 0 ? [] : (check(path, stats, watched) ?? []);
    });
  }

  /** Gives the number of characters read. */
  #scan(path: string, watched: Watched, rules: FileRules): number {
    const file = this.read(path, rules);
    const { text, valuesByTag } = file;
    // An empty file, or one that holds only placeholders, may be in the middle of a save or of another guard's repair.
    if (valuesByTag.size > 0) update(watched, file);
    else if (text !== "" && findPlaceholders(text).length === 0) this.#forget(path);
    return text.length;
  }

  /** Looks for a file that has gone under its new name in the same folder. */
  #followRename(path: string, { ino }: Stats, { content: { valuesByTag } }: Watched, rules: FileRules): void {
    const folder = posix.dirname(path);
    const names = (attempt(() => readdirSync(folder)) ?? []).slice(0, MAX_SIBLINGS);
    const renamed = names.map((name) => posix.join(folder, name)).find((sibling) => statsOf(sibling)?.ino === ino);
    // A new file can take over the number of one that was deleted, so it must also hold one of the values.
    const file = renamed === undefined ? undefined : this.read(renamed, rules, valuesByTag.values());
    if (renamed && file && [...file.valuesByTag.keys()].some((tag) => valuesByTag.has(tag)))
      this.watch(renamed, file, rules);
  }

  /** Makes it the newest. When there are too many, the oldest goes, but a sensitive file only after all others. */
  #entryFor(path: string, { isSensitive }: Pick<FileRules, "isSensitive">): Watched {
    const watched = this.#files.get(path) ?? { content: UNREAD, pollsWaited: 0 };
    touch(this.#files, path, watched);
    if (this.#files.size > MAX_WATCHED_FILES) {
      const paths = [...this.#files.keys()];
      this.#forget(paths.find((other) => other !== path && !isSensitive(other)) ?? (paths[0] as string));
    }
    return watched;
  }

  #forget(path: string): void {
    this.#files.delete(path);
    forgetMaskedFile(path);
  }
}

function update(watched: Watched, { valuesByTag, encoding }: Omit<Content, "readAt">): void {
  const readAt = Date.now();
  // With placeholders for its keys, a Latin-1 file may be plain ASCII, which reads as UTF-8.
  watched.content = { valuesByTag, encoding: watched.content.encoding === "latin1" ? "latin1" : encoding, readAt };
  watched.notedAt = undefined;
}

function check(path: string, stats: Stats, watched: Watched): Repair | undefined {
  const stamp = stampOf(stats);
  if (stamp === watched.checked || watched.content.valuesByTag.size === 0) return undefined;
  try {
    // A link in the place of a folder above the file would lead the key somewhere else.
    const count = realpathSync(path) === resolve(path) ? repairFile(path, stats, watched.content) : 0;
    watched.checked = stamp;
    return count > 0 ? { path, count } : undefined;
  } catch (error) {
    const isReported = watched.failed === stamp;
    watched.failed = stamp;
    return isReported ? undefined : { path, error: error as Error };
  }
}

/** Only of a regular file within the limit, and never through a link. */
function statsOf(path: string): Stats | undefined {
  const stats = attempt(() => lstatSync(path, { throwIfNoEntry: false }));
  return stats?.isFile() && stats.size <= MAX_FILE_BYTES ? stats : undefined;
}

function stampOf({ ino, size, mtimeMs, ctimeMs }: Stats): string {
  return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
}
