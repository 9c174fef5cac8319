import type { ClassifiedCall, PathUse } from "../classify/types.js";
import type { Span } from "../detectors/finding.js";
import { getOrMake } from "../util/lazy.js";
import type { CallContext } from "./call-context.js";

/** A part of a result, and the file that it shows if the result shows several. */
export interface Section extends Span {
  readonly file?: PathUse;
}

/** A file's name on a line of its own, as the filesystem server prints it or as head and tail do. */
const HEADING = /^(?:==> (.{1,4096}) <==|(.{1,4096}?):(?: Error\b.*)?)$/gm;

/** A result may have a text for each of its files. */
const filesByCall = new WeakMap<ClassifiedCall, ReadonlyMap<string, PathUse>>();

/** Splits the result of reading several files. It stays whole unless each file has exactly one heading. */
export function sectionsOf({ call }: CallContext, text: string): Section[] {
  const whole = [{ start: 0, end: text.length }];
  if (call.paths.length < 2) return whole;
  const files = getOrMake(filesByCall, call, () => new Map(call.paths.map((path) => [path.written, path])));
  const headings: { start: number; file: PathUse }[] = [];
  for (const match of text.matchAll(HEADING)) {
    const file = files.get(match[1] ?? match[2] ?? "");
    if (file) headings.push({ start: match.index, file });
  }
  const isClear = headings.length === files.size && new Set(headings.map(({ file }) => file)).size === files.size;
  if (!isClear || headings[0]?.start !== 0) return whole;
  return headings.map((heading, index) => ({ ...heading, end: headings[index + 1]?.start ?? text.length }));
}

/** The last one, for a position past the end. */
export function sectionAt<Part extends Span>(sections: readonly Part[], position: number): Part {
  let [low, high] = [0, sections.length - 1];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (position < (sections[middle] as Part).end) high = middle;
    else low = middle + 1;
  }
  return sections[low] as Part;
}
