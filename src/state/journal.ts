import { appendFileSync, closeSync, openSync, readSync, statSync } from "node:fs";
import { attempt } from "../util/errors.js";
import { makePrivateFolder, tryRemove } from "../util/files.js";
import { DAY_MS } from "../util/time.js";
import { type OnStateProblem, stateFilesIn, statePath } from "./folder.js";

const MAX_BYTES = 64 * 1024 * 1024;
/** Catches a line that another process added to yesterday's file just as the day changed. */
const RESCAN_MS = 10_000;

export interface Expiring {
  /** Milliseconds since the epoch. */
  readonly expires: number;
}

interface Cursor {
  readonly ino: number;
  offset: number;
  /** When the last of the lines read so far expires. */
  expires: number;
}

export type Position = readonly (readonly [file: string, Cursor])[];

/**
 * Lines of JSON that all of the user's guards share, in one file a day. Files are only appended to, and deleted whole
 * once every line has expired. So writers need no lock, and a torn or damaged line costs only itself.
 */
export class Journal<Line extends Expiring> {
  /** Its folder, inside the state folder. */
  readonly name: string;
  readonly #isLine: (value: unknown) => value is Line;
  readonly #onProblem: OnStateProblem;
  readonly #cursors = new Map<string, Cursor>();
  readonly #reported = new Set<string>();
  #today = "";
  #rescanAt = 0;

  constructor(name: string, isLine: (value: unknown) => value is Line, onProblem: OnStateProblem) {
    this.name = name;
    this.#isLine = isLine;
    this.#onProblem = onProblem;
  }

  /** The unexpired lines that have been added since the last look, oldest first. As a rule it costs one `stat`. */
  readNew(): Line[] {
    const now = Date.now();
    if (now < this.#rescanAt) return this.#readOn(this.#today, now);
    this.#today = this.#fileFor(now);
    this.#rescanAt = Math.min(now + RESCAN_MS, now - (now % DAY_MS) + DAY_MS);
    const files = this.#files();
    const lines = files.flatMap((file) => this.#readOn(file, now));
    for (const file of files.filter((name) => name < this.#fileFor(now - DAY_MS))) {
      if ((this.#cursors.get(file)?.expires ?? now) < now) this.#remove(file);
    }
    return lines;
  }

  /** Every unexpired line, without moving on. */
  readAll(): Line[] {
    return new Journal(this.name, this.#isLine, this.#onProblem).readNew();
  }

  /** Changes with every line, and every day. Undefined if there is no file. */
  stamp(): string | undefined {
    const files = this.#files().map((file) => [file, attempt(() => statSync(file))] as const);
    const sizes = files.map(([file, stats]) => `${file} ${stats?.size} ${stats?.mtimeMs}`);
    return files.length === 0 ? undefined : [Math.floor(Date.now() / DAY_MS), ...sizes].join();
  }

  /** How far it has read, as JSON, so that another process can go on from there. */
  get position(): Position {
    return [...this.#cursors];
  }

  set position(cursors: Position) {
    for (const [file, cursor] of cursors) this.#cursors.set(file, cursor);
  }

  /** False if they could not be written. */
  append(lines: readonly Line[]): boolean {
    const file = this.#fileFor(Date.now());
    try {
      makePrivateFolder(statePath(this.name));
      this.#makeRoom(file);
      // One write, so that those of other processes do not interleave. It begins by ending any torn line.
      appendFileSync(file, `\n${lines.map((line) => JSON.stringify(line)).join("\n")}\n`, { mode: 0o600 });
      return true;
    } catch (error) {
      this.#report(file, `cannot write ${file}, so what is read now is known to this session only`, error);
      return false;
    }
  }

  #readOn(file: string, now: number): Line[] {
    try {
      const stats = statSync(file, { throwIfNoEntry: false });
      if (!stats) return [];
      const known = this.#cursors.get(file);
      const isSameFile = known?.ino === stats.ino && known.offset <= stats.size;
      const cursor = isSameFile ? known : { ino: stats.ino, offset: 0, expires: 0 };
      this.#cursors.set(file, cursor);
      if (cursor.offset === stats.size) return [];
      const lines = this.#parse(file, readWholeLines(file, cursor, stats.size));
      for (const { expires } of lines) cursor.expires = Math.max(cursor.expires, expires);
      return lines.filter(({ expires }) => expires > now);
    } catch (error) {
      this.#report(file, `cannot read ${file}, so what it holds is not known to this session`, error);
      return [];
    }
  }

  #parse(file: string, texts: readonly string[]): Line[] {
    const lines = texts.map((text) => attempt(() => JSON.parse(text))).filter(this.#isLine);
    if (lines.length < texts.length) this.#report(file, `${file} has a damaged line, which was skipped`);
    return lines;
  }

  /** Past the limit, the oldest days go early. */
  #makeRoom(today: string): void {
    let bytes = 0;
    for (const file of this.#files().reverse()) {
      bytes += statSync(file, { throwIfNoEntry: false })?.size ?? 0;
      if (bytes <= MAX_BYTES) continue;
      if (file === today) throw new Error(`it is larger than ${MAX_BYTES} bytes`);
      this.#remove(file);
    }
  }

  #remove(file: string): void {
    tryRemove(file);
    this.#cursors.delete(file);
  }

  #files(): string[] {
    return (attempt(() => stateFilesIn(this.name, ".jsonl")) ?? []).sort();
  }

  #fileFor(time: number): string {
    return statePath(this.name, `${new Date(time).toISOString().slice(0, 10)}.jsonl`);
  }

  #report(file: string, text: string, cause?: unknown): void {
    if (this.#reported.has(file)) return;
    this.#reported.add(file);
    this.#onProblem(cause ? `${text}: ${(cause as Error).message}` : text);
  }
}

/** Moves the cursor past them. A last line without its end may still be on its way, and is left for the next look. */
function readWholeLines(file: string, cursor: Cursor, size: number): string[] {
  const buffer = Buffer.allocUnsafe(Math.min(size - cursor.offset, 2 * MAX_BYTES));
  const fd = openSync(file, "r");
  try {
    const bytes = buffer.subarray(0, readSync(fd, buffer, 0, buffer.length, cursor.offset));
    const end = bytes.lastIndexOf("\n") + 1;
    cursor.offset += end;
    return bytes
      .toString("utf8", 0, end)
      .split("\n")
      .filter((line) => line.trim() !== "");
  } finally {
    closeSync(fd);
  }
}
