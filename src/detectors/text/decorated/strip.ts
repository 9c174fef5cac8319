import type { Decoded } from "../encoded/decoded.js";
import { Unescaper } from "../encoded/unescaper.js";

/** Where a mark starts and ends, and the text that it stands for, if any. */
export type Mark = readonly [start: number, end: number, plain?: string];

/** Takes marks, in order of position, out of a text. */
export function strip(text: string, marks: Iterable<Mark>): Decoded {
  const view = new Unescaper(text, 0);
  for (const [start, end, plain = ""] of marks) view.replace(start, end, plain);
  view.finish(text.length);
  return {
    text: view.text,
    locate({ start, end }) {
      // A mark right after the last character is no part of the span.
      const located = view.locate({ start, end: end - 1 });
      return { start: located.start, end: located.end + 1 };
    },
  };
}
