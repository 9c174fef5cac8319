import { getOrMake } from "../util/lazy.js";

/** Tables write their lists as words with spaces between them. */
export function listOf(words: string): string[] {
  return words.match(/\S+/g) ?? [];
}

export function setOf(words: string): ReadonlySet<string> {
  return new Set(listOf(words));
}

/** Turns lists of words under each value into a lookup by word. */
export function lookupOf<T extends string>(lists: Partial<Record<T, string>>): ReadonlyMap<string, T> {
  const entries = Object.entries(lists) as [T, string][];
  return new Map(entries.flatMap(([value, words]) => listOf(words).map((word) => [word, value] as const)));
}

/** A lookup over a table whose keys each list several names. An entry is compiled on first use, to keep start-up short. */
export function tableByName<Spec, Entry>(
  entries: Readonly<Record<string, Spec>>,
  compile: (entry: Spec) => Entry,
): (name: string) => Entry | undefined {
  const specs = new Map<string, Spec>();
  const compiled = new Map<Spec, Entry>();
  return (name) => {
    if (specs.size === 0) {
      for (const [names, spec] of Object.entries(entries)) for (const each of listOf(names)) specs.set(each, spec);
    }
    const spec = specs.get(name);
    return spec === undefined ? undefined : getOrMake(compiled, spec, () => compile(spec));
  };
}

/** No real name is longer, and an agent chooses the keys. */
const MAX_NAME_LENGTH = 128;

/** Splits `targetURL`, `file_location` or `get-page` into lower-case words. */
export function wordsOf(name: string): string[] {
  const words = name.slice(-MAX_NAME_LENGTH).match(/[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+/g) ?? [];
  return words.map((word) => word.toLowerCase());
}
