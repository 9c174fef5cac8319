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

/** A lookup over a table whose keys each list several names. It is built on first use, to keep start-up short. */
export function tableByName<Spec, Entry>(
  entries: Readonly<Record<string, Spec>>,
  compile: (entry: Spec) => Entry,
): (name: string) => Entry | undefined {
  let byName: ReadonlyMap<string, Entry> | undefined;
  return (name) => {
    byName ??= new Map(
      Object.entries(entries).flatMap(([names, entry]) => {
        const compiled = compile(entry);
        return listOf(names).map((each) => [each, compiled] as const);
      }),
    );
    return byName.get(name);
  };
}

/** No real name is longer, and an agent chooses the keys. */
const MAX_NAME_LENGTH = 128;

/** Splits `targetURL`, `file_location` or `get-page` into lower-case words. */
export function wordsOf(name: string): string[] {
  const words = name.slice(-MAX_NAME_LENGTH).match(/[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+/g) ?? [];
  return words.map((word) => word.toLowerCase());
}
