/** No real name is longer, and an agent chooses the keys. */
const MAX_NAME_LENGTH = 128;

/** Splits `targetURL`, `file_location` or `get-page` into lower-case words. */
export function wordsOf(name: string): string[] {
  const words = name.slice(-MAX_NAME_LENGTH).match(/[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+/g) ?? [];
  return words.map((word) => word.toLowerCase());
}

export function setOf(words: string): ReadonlySet<string> {
  return new Set(words.match(/\S+/g));
}

/** Turns lists of words under each value into a lookup by word. */
export function lookupOf<T extends string>(lists: Partial<Record<T, string>>): ReadonlyMap<string, T> {
  const entries = Object.entries(lists) as [T, string][];
  return new Map(entries.flatMap(([value, words]) => [...setOf(words)].map((word) => [word, value] as const)));
}
