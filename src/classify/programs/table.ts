import { setOf } from "../arguments/words.js";

/** A lookup over a table whose keys each list several programs. It is built on first use, to keep start-up short. */
export function programTable<Entry, Program>(
  entries: Readonly<Record<string, Entry>>,
  compile: (entry: Entry) => Program,
): (name: string) => Program | undefined {
  let programs: ReadonlyMap<string, Program> | undefined;
  return (name) => {
    programs ??= new Map(
      Object.entries(entries).flatMap(([names, entry]) => {
        const program = compile(entry);
        return [...setOf(names)].map((each) => [each, program] as const);
      }),
    );
    return programs.get(name);
  };
}
