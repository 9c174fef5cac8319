import type { Decoded } from "../encoded/decoded.js";
import { Matches } from "../matches.js";
import type { TextScan } from "../types.js";
import { withoutTerminalMarks } from "./terminal.js";
import { sidesOfWordDiff } from "./word-diff.js";

/** Most strings are short, and for those one pattern costs less than a search for each kind of decoration. */
const SHORT_TEXT = 256;
/** A control character, or one of four others. `\p{Control}` would load Unicode's tables at every start. */
const MARK_CHARACTER = /[^ -~\xa0-\uffff]|[$+\\^]/;
const LONG_TEXT = 8192;

/** A text's views are wanted twice while its message is judged: for secrets, and for personal numbers. */
let last: { readonly text: string; readonly views: Decoded[] } | undefined;

/** Scans a text as it reads without its decorations. A span covers those that stand inside its match, and no others. */
export function scanPlainViews(text: string, scan: (plain: string) => TextScan): TextScan {
  const views = plainViews(text);
  if (views.length === 0) return scan(text);
  const found = new Matches();
  for (const view of views) found.addScan(scan(view.text), (span) => view.locate(span));
  return found.toScan(text);
}

/** The text without what a program added to display it. A word diff gives two texts, and a plain text none. */
export function plainViews(text: string): Decoded[] {
  if (text.length < SHORT_TEXT && !MARK_CHARACTER.test(text)) return [];
  if (text.length < LONG_TEXT) return viewsOf(text);
  if (last?.text !== text) {
    last = { text, views: viewsOf(text) };
    queueMicrotask(() => (last = undefined));
  }
  return last.views;
}

function viewsOf(text: string): Decoded[] {
  const sides = sidesOfWordDiff(text);
  if (sides.length === 0) {
    const plain = withoutTerminalMarks(text);
    return plain ? [plain] : [];
  }
  return sides.map((side) => {
    const plain = withoutTerminalMarks(side.text);
    return plain ? { text: plain.text, locate: (span) => side.locate(plain.locate(span)) } : side;
  });
}
