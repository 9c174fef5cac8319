import type { Span } from "../detectors/finding.js";
import { mergeSpans } from "../detectors/spans.js";

/** Replaces spans of `text`, in any order. Spans that overlap become one, which keeps the first one's other fields. */
export function splice<Item extends Span>(
  text: string,
  spans: readonly Item[],
  replace: (span: Item) => string,
): string {
  const merged = mergeSpans(spans.toSorted((a, b) => a.start - b.start));
  let result = "";
  let copied = 0;
  for (const span of merged) {
    result += text.slice(copied, span.start) + replace(span);
    copied = span.end;
  }
  return result + text.slice(copied);
}
