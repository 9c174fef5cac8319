/** An innermost `{a,b}`. The group holds its items. */
export const BRACE_LIST = /\{([^{},]*,[^{}]*)\}/;

/**
 * Turns `a.{x,y}` into `a.x` and `a.y`, each result once. `list` finds the next list to expand. `mayWrite` is asked
 * before each step, with the number of characters that it writes; if it refuses, that text stays as it is.
 */
export function expandBraceLists(
  text: string,
  list: RegExp,
  mayWrite: (characters: number) => boolean = () => true,
): string[] {
  const done = new Set<string>();
  const pending = [text];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    const match = list.exec(next);
    const items = match?.[1]?.split(",") ?? [];
    if (!match || !mayWrite(next.length + items.length * (next.length - match[0].length))) {
      done.add(next);
      continue;
    }
    const [before, after] = [next.slice(0, match.index), next.slice(match.index + match[0].length)];
    for (const item of items.reverse()) pending.push(before + item + after);
  }
  return [...done];
}
