export interface Splice {
  start: number;
  end: number;
  text: string;
}

/** Applies splices, none of which overlap. */
export function applySplices(text: string, splices: readonly Splice[]): string {
  let result = "";
  let position = 0;
  for (const splice of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(position, splice.start) + splice.text;
    position = Math.max(position, splice.end);
  }
  return result + text.slice(position);
}

/** Removes a range, and its lines if it has them to itself. The comments that it held stay in its place. */
export function cut(text: string, start: number, end: number, comments: readonly string[], eol: string): Splice {
  const indent = indentAt(text, start);
  const rest = textAt(/[ \t]*(?:\r?\n|$)/y, text, end);
  const kept = comments.map((comment) => `${indent ?? ""}${comment}${eol}`).join("");
  if (indent === undefined) return { start, end, text: kept };
  if (rest !== undefined) return { start: start - indent.length, end: end + rest.length, text: kept };
  const gap = textAt(/[ \t]*/y, text, end) ?? "";
  return { start: start - indent.length, end: end + gap.length, text: kept + indent };
}

/** The white space from the start of the line to `offset`; undefined if anything else is there. */
export function indentAt(text: string, offset: number): string | undefined {
  let start = offset;
  while (text[start - 1] === " " || text[start - 1] === "\t") start--;
  return start === 0 || text[start - 1] === "\n" ? text.slice(start, offset) : undefined;
}

export function textAt(sticky: RegExp, text: string, offset: number): string | undefined {
  sticky.lastIndex = offset;
  return sticky.exec(text)?.[0];
}
