/** A word as a POSIX shell must be given it. Those that match `bare` need no quotes: by default `~` and `*` expand. */
export function quoteForShell(word: string, bare = /^[\w@%+=:,./~*-]+$/): string {
  return bare.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}
