import { tablesOf } from "../classify/tables.js";
import type { ClassifiedCall } from "../classify/types.js";
import type { Span } from "../detectors/finding.js";
import { splice } from "../detectors/spans.js";
import type { TextScan } from "../detectors/text/types.js";
import type { TaintedValue } from "../taint/memory.js";
import type { TaintTracker } from "../taint/tracker.js";
import type { Inspection } from "./inspection.js";

export const HIDDEN = "[REDACTED]";

/** A value that starts inside the shown part must be recognised whole, though it ends past it. */
const LOOK_AHEAD = 4096;
/** More secrets than this are too many for one regular expression. */
const MAX_KNOWN_VALUES = 2000;
/** Long enough for a tool's name or a path. */
const SHORT_TEXT = 256;

/** Gives the first `limit` characters of a text, without any secret, labelled password or tainted value. */
export type Scrub = (text: string, limit: number, key?: string) => string;

export function createScrub(
  scan: (text: string, key?: string) => TextScan,
  taint: TaintTracker,
  known?: RegExp,
): Scrub {
  return (text, limit, key) => {
    const { secrets, credentials } = scan(text, key);
    const window = text.slice(0, limit + LOOK_AHEAD);
    const spans: Span[] = [...secrets, ...credentials, ...taint.find(window)];
    if (known) {
      for (const { index, 0: value } of window.matchAll(known)) spans.push({ start: index, end: index + value.length });
    }
    const shown =
      spans.length === 0
        ? text.slice(0, limit)
        : splice(
            text.slice(0, limit),
            spans.filter(({ start }) => start < limit),
            () => HIDDEN,
          );
    return text.length > limit ? `${shown}…` : shown;
  };
}

/** Also hides the message's own secrets where they stand without their label, or in lower case as in a host name. */
export function scrubFor(
  { scanned, findings, restored, context }: Inspection,
  taint: TaintTracker,
  notYetRemembered: readonly TaintedValue[] = [],
): Scrub {
  const values = new Set(restored);
  for (const { value } of notYetRemembered) values.add(value);
  for (const { scan } of scanned.texts) {
    for (const { value } of scan.secrets) values.add(value);
    for (const { value } of scan.credentials) values.add(value);
  }
  for (const { source, span } of findings) if (source && span) values.add(span.text.slice(span.start, span.end));
  for (const value of taintedInNames(context.call, taint)) values.add(value);
  const scan = (text: string, key?: string): TextScan => scanned.scanOf(text, key);
  if (values.size > MAX_KNOWN_VALUES) return onlyShortAndClean(createScrub(scan, taint), values);
  return createScrub(scan, taint, values.size === 0 ? undefined : anyOf(values));
}

/** Hides a text whole unless it is short and holds none of the values. The cost does not grow with their number. */
function onlyShortAndClean(scrub: Scrub, values: ReadonlySet<string>): Scrub {
  const folded = new Set([...values].map((value) => value.toLowerCase()));
  const lengths = [...new Set([...folded].map(({ length }) => length))];
  const holdsOne = (text: string): boolean =>
    lengths.some((length) => {
      for (let at = 0; at + length <= text.length; at++) if (folded.has(text.slice(at, at + length))) return true;
      return false;
    });
  return (text, limit, key) =>
    text.length > SHORT_TEXT || holdsOne(text.toLowerCase()) ? HIDDEN : scrub(text, limit, key);
}

/** Hosts and tables are logged in lower case, in which the taint store would not know a value. */
function taintedInNames(call: ClassifiedCall, taint: TaintTracker): string[] {
  const names = [...call.hosts.map(({ host }) => host), ...tablesOf(call)].join(" ");
  if (names === "") return [];
  return call.arguments
    .flatMap(({ value, kind }) =>
      kind === "text" ? [] : taint.find(value).map(({ start, end }) => value.slice(start, end)),
    )
    .filter((value) => names.includes(value.toLowerCase()));
}

function anyOf(values: ReadonlySet<string>): RegExp {
  const longestFirst = [...values].map((value) => value.slice(0, LOOK_AHEAD)).sort((a, b) => b.length - a.length);
  return new RegExp(longestFirst.map((value) => value.replace(/[^\w ]/g, "\\$&")).join("|"), "gi");
}
