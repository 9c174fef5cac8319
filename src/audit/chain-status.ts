import type { Head } from "./chain.js";

export interface Place {
  readonly file: string;
  readonly line: number;
}

export interface Problem {
  readonly kind: "edited" | "removed" | "inserted" | "reordered" | "rewritten" | "damaged";
  readonly place?: Place;
  /** The first record that is affected. */
  readonly seq?: number;
  readonly message: string;
}

/** How often something occurs, and where it first and last does. */
export interface Occurrences {
  readonly count: number;
  readonly first: Place;
  readonly last: Place;
}

/** What a check of the chain found. It is also the `chain` of `report --json`, hence the spelling of its keys. */
export interface ChainStatus {
  status: "intact" | "broken" | "unchained";
  records: number;
  first_seq?: number;
  head?: Head;
  /** The first one. */
  problem?: Problem;
  later_problems: number;
  /** Records of the Python original, from before the chain began. */
  unchained?: Occurrences;
  /** Lines that a crash or a full disk cut short. */
  torn?: Occurrences;
  /** Where a running proxy noted that its log had been deleted or cut. */
  records_missing?: Occurrences;
  /** The log ends with `audit.log.1`: the newest file was deleted or emptied, or a rotation is unfinished. */
  newest_file_missing?: true;
  /** The latest deletion under `audit.keep_days`. */
  expired?: { readonly through_seq: number; readonly keep_days: number };
  /** Older segments were not read, because of `--since`. */
  partial?: true;
  anchor?: { readonly seq: number; readonly status: "matches" | "differs" | "cut" | "rotated_away" };
}

/** Whether the log shows a loss that need not break its chain. */
export function hasLostRecords({ records_missing, newest_file_missing }: ChainStatus): boolean {
  return records_missing !== undefined || newest_file_missing === true;
}

export function addOccurrences(known: Occurrences | undefined, first: Place, last = first, count = 1): Occurrences {
  return { count: (known?.count ?? 0) + count, first: known?.first ?? first, last };
}
