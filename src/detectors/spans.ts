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

function extend<T extends Span>(first: T, end: number): T {
  return { ...first, end };
}
