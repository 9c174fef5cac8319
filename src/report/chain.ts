import { type ChainStatus, hasLostRecords, type Occurrences } from "../audit/chain-status.js";
import type { Verdict } from "../audit/record.js";
import { printable } from "../util/printable.js";
import { formatPlace, plural } from "./format.js";
import { paint, paintVerdict } from "./screen.js";

export interface ChainWording {
  /** The verdict whose colour it takes. */
  readonly tone: Exclude<Verdict, "error">;
  readonly title: string;
  readonly headline: string;
  readonly notes: readonly string[];
}

export function formatChain(chain: ChainStatus): string {
  const { tone, title, headline, notes } = describeChain(chain);
  const first = `${paint("bold", paintVerdict(tone, title))}: ${headline}`;
  return [first, ...notes.map((note) => `  ${note}`)].join("\n");
}

/** The chain's status in words that are safe to print. */
export function describeChain(chain: ChainStatus): ChainWording {
  return { ...statusOf(chain), headline: printable(headline(chain)), notes: notes(chain).map(printable) };
}

/** What is left of a deleted log can be an intact chain, so signs of a deletion come first. */
function statusOf(chain: ChainStatus): Pick<ChainWording, "tone" | "title"> {
  if (chain.status === "broken") return { tone: "blocked", title: "Chain BROKEN" };
  if (chain.status === "unchained") return { tone: "warned", title: "Nothing chained" };
  if (chain.records_missing) return { tone: "blocked", title: "Log deleted or cut" };
  if (chain.newest_file_missing) return { tone: "blocked", title: "Newest file missing" };
  return { tone: chain.torn ? "warned" : "allowed", title: "Chain intact" };
}

function headline(chain: ChainStatus): string {
  const { problem, head, records, first_seq } = chain;
  if (problem) return `${problem.kind}${problem.place ? `, at ${formatPlace(problem.place)}` : ""}`;
  if (head === undefined) return "the log holds no record with a hash, so there is nothing to check";
  const left = hasLostRecords(chain) ? "what is left has " : "";
  return `${left}${plural(records, "record")}${first_seq === 1 ? "" : ` (numbers ${first_seq} to ${head.seq})`}`;
}

function notes(chain: ChainStatus): string[] {
  const { problem, later_problems: later, first_seq = 1, unchained, torn, records_missing: missing, anchor } = chain;
  return [
    problem && `${problem.message.charAt(0).toUpperCase()}${problem.message.slice(1)}.`,
    later > 0 && `The chain also fails at ${plural(later, "later place")}.`,
    !problem && first_seq > 1 && explainStart(first_seq, chain),
    unchained &&
      `${plural(unchained.count, "record")} without hashes ${unchained.count === 1 ? "predates" : "predate"} the chain: ${formatRange(unchained)}.`,
    torn && `Skipped ${plural(torn.count, "torn line")}, as a crash or a full disk leaves: ${formatRange(torn)}.`,
    missing && `Warning: a proxy saw its log deleted or cut, and noted it at ${formatPlace(missing.last)}.`,
    chain.newest_file_missing &&
      "The log ends with its rotated file. The file after it was deleted or emptied, or a proxy stopped while rotating.",
    anchor?.status === "matches" && `The anchor matches record ${anchor.seq}.`,
    anchor?.status === "rotated_away" &&
      `The anchor cannot be checked: record ${anchor.seq} is older than this log. Use a later anchor.`,
  ].filter((note) => typeof note === "string");
}

function explainStart(seq: number, { partial, expired }: ChainStatus): string {
  if (partial) return `The records before record ${seq} were not read, because of --since.`;
  if (expired) return `The records before record ${seq} were deleted, as audit.keep_days was ${expired.keep_days}.`;
  return `Rotation has dropped the records before record ${seq}.`;
}

function formatRange({ count, first, last }: Occurrences): string {
  if (count === 1) return formatPlace(first);
  return `${formatPlace(first)} to ${first.file === last.file ? `line ${last.line}` : formatPlace(last)}`;
}
