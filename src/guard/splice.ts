import type { Span } from "../detectors/finding.js";

/** Replaces spans of `text`, in any order. Spans that overlap become one, which keeps the first one's other fields. */
export function splice<Item extends Span>(
  text: string,
  spans: readonly Item[],
  replace: (span: Item) => string,
): string {
  const merged: Item[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last === undefined || span.start >= last.end) merged.push(span);
    else if (span.end > last.end) merged[merged.length - 1] = { ...last, end: span.end };
  }
  let result = "";
  let copied = 0;
  for (const span of merged) {
    result += text.slice(copied, span.start) + replace(span);
    copied = span.end;
  }
  return result + text.slice(copied);
}
