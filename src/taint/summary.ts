import { cached } from "../state/cache.js";
import { type PrintTable, tableOf } from "./lookup/print-table.js";
import type { CredentialJournal, SavedCredentials } from "./saved-credentials.js";

/** Enough of a journal to tell that a message has no need of it. */
export interface JournalSummary extends PrintTable {
  readonly credentials: number;
  readonly others: number;
  readonly hasMasked: boolean;
}

/** Its counts and sizes, as JSON. The filter and the rows follow. */
const HEADER_BYTES = 256;

/** Undefined for an empty journal. It is made again whenever the journal has grown. */
export function summaryOf(journal: CredentialJournal): JournalSummary | undefined {
  const stamp = journal.stamp();
  if (stamp === undefined) return undefined;
  const bytes = cached(`${journal.name}/summary`, stamp, () => summarise(journal.readAll()));
  const { filterWords, ...header } = JSON.parse(bytes.toString("utf8", 0, HEADER_BYTES));
  const words = new Int32Array(new Uint8Array(bytes.subarray(HEADER_BYTES)).buffer);
  return { ...header, filter: words.subarray(0, filterWords), rows: words.subarray(filterWords) };
}

function summarise(lines: readonly SavedCredentials[]): Buffer {
  const valuesIn = (areOthers: true | undefined) =>
    new Map(
      lines.flatMap((line) =>
        line.areOthers === areOthers ? line.credentials.map((one) => [one.id, one.prints] as const) : [],
      ),
    );
  const [credentials, others] = [valuesIn(undefined), valuesIn(true)];
  const { filter, rows, ...sizes } = tableOf([...credentials.values(), ...others.values()].flat());
  const hasMasked = lines.some((line) => line.credentials.some(({ maskedAs }) => maskedAs !== undefined));
  const header = {
    ...sizes,
    credentials: credentials.size,
    others: others.size,
    hasMasked,
    filterWords: filter.length,
  };
  return Buffer.concat([
    Buffer.from(JSON.stringify(header).padEnd(HEADER_BYTES)),
    Buffer.from(filter.buffer),
    Buffer.from(rows.buffer),
  ]);
}
