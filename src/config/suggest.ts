/** The closest known word as ` Did you mean "x"?`, or nothing if none is close. */
export function didYouMean(word: string, known: readonly string[]): string {
  const typed = simplify(word.slice(0, 100));
  let best: string | undefined;
  let bestDistance = Math.max(2, typed.length / 3) + 0.5;
  for (const candidate of known) {
    const distance = editDistance(typed, simplify(candidate));
    if (distance < bestDistance) [best, bestDistance] = [candidate, distance];
  }
  return best === undefined ? "" : ` Did you mean "${best}"?`;
}

function simplify(word: string): string {
  return word.toLowerCase().replace(/[-_\s]/g, "");
}

function editDistance(from: string, to: string): number {
  let above = Array.from({ length: to.length + 1 }, (_, column) => column);
  for (let line = 0; line < from.length; line++) {
    const row = [line + 1];
    for (let column = 0; column < to.length; column++) {
      const replace = (above[column] as number) + (from[line] === to[column] ? 0 : 1);
      row.push(Math.min(replace, (above[column + 1] as number) + 1, (row[column] as number) + 1));
    }
    above = row;
  }
  return above[to.length] as number;
}
