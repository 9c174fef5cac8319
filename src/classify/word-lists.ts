/** The tables of this folder write their lists as words with spaces between them. */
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

/** A lookup over a table whose keys each list several programs. It is built on first use, to keep start-up short. */
export function programTable<Spec, Program>(
  entries: Readonly<Record<string, Spec>>,
  compile: (entry: Spec) => Program,
): (name: string) => Program | undefined {
  let programs: ReadonlyMap<string, Program> | undefined;
  return (name) => {
    programs ??= new Map(
      Object.entries(entries).flatMap(([names, entry]) => {
        const program = compile(entry);
        return listOf(names).map((each) => [each, program] as const);
      }),
    );
    return programs.get(name);
  };
}
