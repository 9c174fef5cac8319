import { deserialize, serialize } from "node:v8";
import type { SavedList } from "../state/saved-lists.js";
import type { StoredValue } from "../taint/store.js";
import type { Ruleset } from "./ruleset.js";
import { type SessionState, savedListsOf } from "./session.js";

/** Taking in this many changes takes a few milliseconds. */
const BATCH_SIZE = 200;

type Entry<Value = unknown> = readonly [key: string, value: Value];
type Batch = readonly [part: string, entries: Entry[], removed: string[]];

/** A part of a session. Its values are replaced, never changed. Most parts drop their oldest entries by themselves. */
interface Part<Value = unknown> {
  entries(): Iterable<Entry<Value>>;
  apply(entries: readonly Entry<Value>[], removed: readonly string[], rules: Ruleset): void;
}

/** Keeps a session in step with its copy on another thread. Each side tells the other only what has changed. */
export class SessionMirror {
  readonly #parts: ReadonlyMap<string, Part & { known: Map<string, unknown> }>;

  constructor(session: SessionState) {
    this.#parts = new Map(
      Object.entries(partsOf(session)).map(([name, part]) => [name, { ...part, known: new Map() }]),
    );
  }

  /** What the other side has yet to be told, in the order in which it was learnt. */
  *changes(): Generator<Uint8Array> {
    for (const [name, part] of this.#parts) {
      const [before, now] = [part.known, new Map(part.entries())];
      part.known = now;
      const news = [...now].filter(([key, value]) => before.get(key) !== value || !before.has(key));
      const removed = [...before.keys()].filter((key) => !now.has(key));
      if (removed.length > 0) yield serialize([name, [], removed]);
      for (let at = 0; at < news.length; at += BATCH_SIZE) yield serialize([name, news.slice(at, at + BATCH_SIZE), []]);
    }
  }

  /** Takes in one batch of the other side's changes. */
  take(change: Uint8Array, rules: Ruleset): void {
    const [name, entries, removed]: Batch = deserialize(change);
    const part = this.#parts.get(name);
    part?.apply(entries, removed, rules);
    for (const [key, value] of entries) part?.known.set(key, value);
    for (const key of removed) part?.known.delete(key);
  }

  /** Counts all that the session now holds as known to the other side. */
  markKnown(): void {
    for (const part of this.#parts.values()) part.known = new Map(part.entries());
  }
}

function partsOf(session: SessionState): Record<string, Part> {
  const { memory, placeholders, maskedFiles } = session;
  const { store } = memory;
  const values = (isProtected: boolean): Part<StoredValue> => ({
    entries: () => store.entries(isProtected),
    apply(entries, _, { taint }) {
      for (const [, value] of entries) store.put(value, isProtected);
      store.evict(taint.maxEntries);
    },
  });
  return {
    ...Object.fromEntries(Object.entries(savedListsOf(session)).map(([name, list]) => [name, partOfList(list)])),
    others: values(false),
    credentials: values(true),
    hasEvicted: partOf(
      () => (store.hasEvicted ? [["", true]] : []),
      () => (store.hasEvicted = true),
    ),
    // In place of the saved list, which is too long to be compared as JSON.
    literals: partOf(
      () => placeholders.literals,
      (id, origins) => placeholders.keepLiteral(id, origins),
    ),
    placeholders: partOf(
      () => placeholders.issued,
      (_, issued) => placeholders.adopt(issued),
    ),
    maskedFiles: partOf(
      () => maskedFiles.contents(),
      (path, content, { taint }) => maskedFiles.adopt(path, content, { isSensitive: taint.isSensitiveFile }),
    ),
  };
}

function partOf<Value>(
  entries: () => Iterable<Entry<Value>>,
  put: (key: string, value: Value, rules: Ruleset) => void,
): Part<Value> {
  return {
    entries,
    apply(news, _, rules) {
      for (const [key, value] of news) put(key, value, rules);
    },
  };
}

/** An item's key is its JSON. */
function partOfList(list: SavedList): Part<true> {
  const keys = (): string[] => list.read().map((item) => JSON.stringify(item));
  return {
    entries: () => keys().map((key) => [key, true]),
    apply(entries, removed) {
      const kept = new Set([...keys(), ...entries.map(([key]) => key)]);
      for (const key of removed) kept.delete(key);
      list.write([...kept].map((key) => JSON.parse(key)));
    },
  };
}
