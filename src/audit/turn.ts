import { randomUUID } from "node:crypto";
import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  unlinkSync,
  writeSync,
} from "node:fs";
import { basename, join } from "node:path";
import { errorCode } from "../util/errors.js";
import { rotatedPath } from "./files.js";

const NOTHING = Buffer.alloc(0);
const WITHDRAWN = Buffer.from("-");

/** Another writer has taken the turn. Take it back and go on. */
export class TurnLost extends Error {}

/**
 * The right to extend the log, which any writer may take from any other at any moment, without waiting.
 *
 * No lock can stop a process that is paused just before its write from making that write when it wakes. So the write
 * is made harmless. The holder first announces it in a file of its own, then checks that it still has the turn, and
 * only then writes, at a fixed offset. A successor first takes the turn, then reads the announcement and carries it
 * out. Either the old holder sees that it has lost the turn, or both write the same bytes to the same place.
 *
 * The turn is a baton: the one folder in `<log>.writer`, named `<holder>+<writer whose announcement counts>`.
 * It changes hands by a rename, which only one of two rivals can win.
 */
export class Turn {
  /** What the previous holder announced last. It may be withdrawn, done already or half written. */
  readonly inherited: Buffer;
  readonly #log: string;
  readonly #folder: string;
  readonly #id = randomUUID();
  readonly #baton: string;
  readonly #announcements: number;

  constructor(log: string) {
    this.#log = log;
    this.#folder = `${log}.writer`;
    this.#baton = join(this.#folder, `${this.#id}+${this.#id}`);
    const names = unlessMissing(() => readdirSync(this.#folder)) ?? [];
    const baton = names.find((name) => name.includes("+")) ?? this.#createBaton(names);
    const announcer = baton.slice(baton.indexOf("+") + 1);
    const taken = join(this.#folder, `${this.#id}+${announcer}`);
    orLose(() => renameSync(join(this.#folder, baton), taken));
    this.inherited = unlessMissing(() => readFileSync(join(this.#folder, announcer))) ?? NOTHING;
    this.#announcements = orLose(() => openSync(join(this.#folder, this.#id), "wx", 0o600));
    try {
      // Ours counts from here on, so it must hold the inherited one, in case we too are interrupted.
      writeAt(this.#announcements, this.inherited, 0);
      orLose(() => renameSync(taken, this.#baton));
    } catch (error) {
      closeSync(this.#announcements);
      throw error;
    }
    for (const name of names) if (name !== baton) tidy(() => unlinkSync(join(this.#folder, name)));
  }

  /** After this returns, the announced write is safe to make, however late. */
  announce(write: Buffer): void {
    writeAt(this.#announcements, write, 0);
    this.confirm();
  }

  withdraw(): void {
    writeAt(this.#announcements, WITHDRAWN, 0);
  }

  confirm(): void {
    if (!existsSync(this.#baton)) throw new TurnLost();
  }

  /** The path leads through the baton, so the system itself refuses the rename once the turn is lost. */
  rotate(): void {
    this.confirm();
    orLose(() => renameSync(`${this.#baton}/../../${basename(this.#log)}`, rotatedPath(this.#log)));
  }

  /** Leaves the baton and the announcement for a successor. */
  abandon(): void {
    closeSync(this.#announcements);
  }

  /** Clears the folder away, unless the turn is another's by now. No write may be outstanding. */
  finish(): void {
    tidy(() => {
      rmdirSync(this.#baton);
      unlinkSync(join(this.#folder, this.#id));
      rmdirSync(this.#folder);
    });
  }

  // The folder arrives with the baton already in it, and cannot replace one that has a baton: there are never two.
  #createBaton(leftovers: readonly string[]): string {
    for (const name of leftovers) rmSync(join(this.#folder, name), { recursive: true, force: true });
    tidy(() => rmdirSync(this.#folder));
    const draft = `${this.#folder}-${this.#id}`;
    const baton = `${this.#id}+nobody`;
    try {
      mkdirSync(join(draft, baton), { recursive: true, mode: 0o700 });
      renameSync(draft, this.#folder);
      return baton;
    } catch (error) {
      rmSync(draft, { recursive: true, force: true });
      throw errorCode(error) === "ENOTEMPTY" || existsSync(this.#folder) ? new TurnLost() : error;
    }
  }
}

/** A full disk first takes part of the bytes, and names the cause only when it is offered the rest. */
export function writeAt(fd: number, bytes: Buffer, offset: number): void {
  for (let done = 0; done < bytes.length; ) done += writeSync(fd, bytes, done, bytes.length - done, offset + done);
}

/** What is missing has been taken, or cleared away, by another writer. */
function orLose<T>(step: () => T): T {
  try {
    return step();
  } catch (error) {
    throw errorCode(error) === "ENOENT" ? new TurnLost() : error;
  }
}

function unlessMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (errorCode(error) === "ENOENT") return undefined;
    throw error;
  }
}

function tidy(remove: () => void): void {
  try {
    remove();
  } catch {
    // Whatever stays is removed by the next writer.
  }
}
