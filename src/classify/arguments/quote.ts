/** The word as a shell must be given it. `~` and `*` stay bare. */
export function quoteForShell(word: string): string {
  return /^[\w@%+=:,./~*-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
