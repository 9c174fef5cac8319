import type { OnStateProblem } from "../state/folder.js";
import { Journal } from "../state/journal.js";
import { isObject } from "../util/json-value.js";
import { ENCODINGS, MIN_LENGTH } from "./lookup/forms.js";
import type { FormPrint } from "./lookup/value-index.js";
import type { Source } from "./store.js";

const FORMAT_VERSION = 1;
/** A damaged line loses no more than this many. */
const CREDENTIALS_PER_LINE = 20;

/** A value as it is kept, in memory and on disk: by its fingerprints alone. */
export interface Fingerprints {
  readonly id: string;
  readonly prints: readonly FormPrint[];
  /** For a secret that the scanner would miss without its label: the rule that it was masked under. */
  readonly maskedAs?: string | undefined;
  /** The label that it stood under, such as `DB_PASSWORD`. */
  readonly name?: string | undefined;
}

/** One line of the journal: some credentials that were read at one place. */
export interface SavedCredentials {
  readonly v: typeof FORMAT_VERSION;
  /** Both in milliseconds since the epoch. */
  readonly read: number;
  readonly expires: number;
  readonly source: Source;
  readonly credentials: readonly Fingerprints[];
  /** Only in a session's own journal: these are other tainted values. */
  readonly areOthers?: true;
}

export type CredentialJournal = Journal<SavedCredentials>;

export function openCredentialJournal(onProblem: OnStateProblem, folder = "credentials"): CredentialJournal {
  return new Journal(folder, isSavedCredentials, onProblem);
}

export function linesFor(
  credentials: readonly (readonly [Source, Fingerprints])[],
  shared: Pick<SavedCredentials, "read" | "expires" | "areOthers">,
  scrub: (label: string) => string,
): SavedCredentials[] {
  const lines: SavedCredentials[] = [];
  const openLines = new Map<Source, Fingerprints[]>();
  for (const [source, { id, prints, maskedAs, name }] of credentials) {
    let open = openLines.get(source);
    if (open === undefined || open.length === CREDENTIALS_PER_LINE) {
      open = [];
      openLines.set(source, open);
      lines.push({
        v: FORMAT_VERSION,
        ...shared,
        source: { ...source, label: scrub(source.label), file: source.file && scrub(source.file) },
        credentials: open,
      });
    }
    open.push({ id, prints, maskedAs, name: name && scrub(name) });
  }
  return lines;
}

// By hand, since a schema library would take several times as long over a week's lines.
function isSavedCredentials(line: unknown): line is SavedCredentials {
  if (!isObject(line) || line.v !== FORMAT_VERSION || !isObject(line.source)) return false;
  const { server, label, callId, places, file = "" } = line.source;
  return (
    [line.read, line.expires].every(Number.isFinite) &&
    isListOf([server, label, callId, file], isText) &&
    isListOf(places, isText) &&
    isListOf(
      line.credentials,
      (one) => isObject(one) && isText(one.id) && isText(one.name ?? "") && isListOf(one.prints, isFormPrint),
    )
  );
}

function isFormPrint(print: unknown): boolean {
  if (!Array.isArray(print)) return false;
  const [anchor, length, encoding, id] = print;
  return Number.isInteger(anchor) && length >= MIN_LENGTH && ENCODINGS.includes(encoding) && isText(id);
}

function isListOf(value: unknown, isItem: (item: unknown) => boolean): boolean {
  return Array.isArray(value) && value.every(isItem);
}

function isText(value: unknown): boolean {
  return typeof value === "string";
}
