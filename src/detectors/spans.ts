import type { Span } from "./finding.js";

/** Joins ordered spans that overlap, so that no part of either is left out. The first one keeps its other fields. */
export function mergeSpans<T extends Span>(ordered: readonly T[], join: (first: T, end: number) => T = extend): T[] {
  const merged: T[] = [];
  for (const span of ordered) {
    const last = merged.at(-1);
    if (last === undefined || span.start >= last.end) merged.push(span);
    else if (span.end > last.end) merged[merged.length - 1] = join(last, span.end);
  }
  return merged;
}

/** Replaces spans of `text`, in any order. Spans that overlap become one, which keeps the first one's other fields. */
export function splice<Item extends Span>(
  text: string,
  spans: readonly Item[],
  replace: (span: Item) => string,
): string {
  if (spans.length === 0) return text;
  const merged = mergeSpans(spans.toSorted((a, b) => a.start - b.start));
  let result = "";
  let copied = 0;
  for (const span of merged) {
    result += text.slice(copied, span.start) + replace(span);
    copied = span.end;
  }
  return result + text.slice(copied);
}

/** A span's part of each line that it touches, without the indentation and the line break. */
export function linesOf<T extends Span>(text: string, span: T): T[] {
  const covered = text.slice(span.start, span.end);
  if (!covered.includes("\n")) return [span];
  return Array.from(covered.matchAll(/\S(?:[^\n]*\S)?/g), ({ 0: line, index }) => {
    return { ...span, start: span.start + index, end: span.start + index + line.length };
  });
}

function extend<T extends Span>(first: T, end: number): T {
  return { ...first, end };
}
