import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import { attempt } from "../util/errors.js";
import { isObject } from "../util/json-value.js";
import { DAY_MS } from "../util/time.js";
import { type OnStateProblem, pruneState, readState, statePath, writeState } from "./folder.js";
import { Journal, type Position } from "./journal.js";
import type { SavedLists } from "./saved-lists.js";

/** How long a session's files keep what it has done. */
export const SESSION_MS = 7 * DAY_MS;
const FOLDER = "sessions";
const MAX_SESSION_FOLDERS = 2000;
const LINES_PER_CHECKPOINT = 20;

/** One line of the file. */
interface Changes {
  readonly v: 1;
  readonly expires: number;
  readonly lists: Readonly<Record<string, readonly [added: unknown[], removed: unknown[]]>>;
}

/** What the lines up to a position come to, which spares each new process from reading them. It may be deleted. */
interface Checkpoint extends Changes {
  readonly position: Position;
}

/**
 * Keeps lists in step among the processes that judge one client session. Each appends only what it has added and
 * removed, so parallel calls need no lock and undo nothing of each other's.
 */
export class SessionFile {
  /** Inside the state folder. */
  readonly folder: string;
  readonly #lists: SavedLists;
  readonly #journal: Journal<Changes>;
  /** What the file holds of each list, as JSON. */
  readonly #saved = new Map<string, Set<string>>();

  #isLoaded = false;

  constructor(sessionId: string, lists: SavedLists, onProblem: OnStateProblem) {
    this.folder = `${FOLDER}/${hash("sha256", sessionId).slice(0, 32)}`;
    this.#lists = lists;
    this.#journal = new Journal(this.folder, isChanges, onProblem);
    if (!existsSync(statePath(this.folder))) attempt(removeOldSessions);
  }

  /** Takes in what other processes have changed. */
  load(): void {
    const isFirst = !this.#isLoaded;
    this.#isLoaded = true;
    const lines = [...(isFirst ? this.#resume() : []), ...this.#journal.readNew()];
    this.#apply(lines);
    if (isFirst && lines.length > LINES_PER_CHECKPOINT) attempt(() => this.#writeCheckpoint());
  }

  /** Appends what this process has changed. False if that cannot be written. */
  save(): boolean {
    const changed = Object.entries(this.#lists).flatMap(([name, list]) => {
      const [before, after] = [this.#savedOf(name), textsOf(list.read())];
      const change = [parseAll(without(after, before)), parseAll(without(before, after))] as const;
      return change[0].length + change[1].length > 0 ? { name, after, change } : [];
    });
    if (changed.length === 0) return true;
    const lists = Object.fromEntries(changed.map(({ name, change }) => [name, change]));
    if (!this.#journal.append([{ v: 1, expires: Date.now() + SESSION_MS, lists }])) return false;
    for (const { name, after } of changed) this.#saved.set(name, after);
    return true;
  }

  #apply(lines: readonly Changes[]): void {
    // A list that this process has no use for still belongs in its checkpoint.
    for (const name of new Set(lines.flatMap(({ lists }) => Object.keys(lists)))) {
      const changes = lines.map(({ lists }) => lists[name]).filter((change) => change !== undefined);
      const before = this.#savedOf(name);
      const after = new Set(before);
      for (const [added, removed] of changes) {
        for (const item of removed) after.delete(JSON.stringify(item));
        for (const item of added) after.add(JSON.stringify(item));
      }
      this.#saved.set(name, after);
      const [news, gone] = [without(after, before), new Set(without(before, after))];
      const list = this.#lists[name];
      if (!list || news.length + gone.size === 0) continue;
      list.write(parseAll([...new Set([...without(textsOf(list.read()), gone), ...news])]));
    }
  }

  #resume(): Changes[] {
    const checkpoint = attempt(() => readState<Checkpoint>(statePath(this.folder, "checkpoint.json")));
    if (!isChanges(checkpoint) || checkpoint.expires < Date.now() || !Array.isArray(checkpoint.position)) return [];
    this.#journal.position = checkpoint.position;
    return [checkpoint];
  }

  #writeCheckpoint(): void {
    const lists = Object.fromEntries([...this.#saved].map(([name, texts]) => [name, [parseAll([...texts]), []]]));
    const { position } = this.#journal;
    writeState(statePath(this.folder, "checkpoint.json"), { v: 1, expires: Date.now() + SESSION_MS, lists, position });
  }

  #savedOf(name: string): Set<string> {
    return this.#saved.get(name) ?? new Set();
  }
}

/** A folder gets a new file on each day that it is written to, so its own time tells its age. */
function removeOldSessions(): void {
  pruneState(FOLDER, "", MAX_SESSION_FOLDERS, SESSION_MS + DAY_MS);
}

function textsOf(items: readonly unknown[]): Set<string> {
  return new Set(items.map((item) => JSON.stringify(item)));
}

function parseAll(texts: readonly string[]): unknown[] {
  return JSON.parse(`[${texts.join()}]`);
}

function without(texts: ReadonlySet<string>, others: ReadonlySet<string>): string[] {
  return [...texts].filter((text) => !others.has(text));
}

function isChanges(line: unknown): line is Changes {
  if (!isObject(line) || line.v !== 1 || !isObject(line.lists)) return false;
  return Object.values(line.lists).every(
    (pair) => Array.isArray(pair) && Array.isArray(pair[0]) && Array.isArray(pair[1]),
  );
}
