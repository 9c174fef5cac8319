import type { OnStateProblem } from "../state/folder.js";
import { SESSION_MS } from "../state/session-file.js";
import { DAY_MS } from "../util/time.js";
import type { Fingerprinter } from "./lookup/fingerprinter.js";
import { MIN_LENGTH } from "./lookup/forms.js";
import { printsOf } from "./lookup/value-index.js";
import { isSameOrigin, MAX_ORIGINS } from "./origin.js";
import { touch } from "./recent.js";
import {
  type CredentialJournal,
  type Fingerprints,
  linesFor,
  openCredentialJournal,
  type SavedCredentials,
} from "./saved-credentials.js";
import { type Source, type StoredValue, TaintStore } from "./store.js";
import { summaryOf } from "./summary.js";

export interface MemoryLimits {
  readonly maxValueBytes: number;
  /** For values other than credentials. */
  readonly maxEntries: number;
  /** 0 shares nothing with other sessions. */
  readonly rememberDays: number;
}

/** A value that a result holds, and that must not leave. */
export interface TaintedValue {
  readonly value: string;
  readonly isCredential: boolean;
  readonly source: Source;
  readonly maskedAs?: string | undefined;
  /** The label that it stood under, such as `DB_PASSWORD`. Never itself a secret. */
  readonly name?: string | undefined;
}

/** At the default size this covers 8 KB, while one blob cannot push out everything else. */
const MAX_PIECES = 16;
/** A stretch that only repeats itself, as zeros in base64 do, belongs to no one value. */
const PADDING = /^(.{1,16})\1{15,}.{0,15}$/;

/**
 * Once the store holds `CROWDED` credentials, only the last few of each result join them. The rest are kept as other
 * values are. So logs full of tokens cannot fill the store, and evict the password that was read before them.
 */
const CROWDED = 20_000;
const CREDENTIALS_PER_RESULT_WHEN_CROWDED = 50;

const UNSAVED = { expires: Number.POSITIVE_INFINITY, savedUntil: 0 };

/** Fills the store: with what this session reads, and with the credentials that the user's other guards have read. */
export class TaintMemory {
  readonly store: TaintStore;
  /** Set where several processes judge one session. It holds what the user's other sessions are not told. */
  sessionJournal: CredentialJournal | undefined;
  /** Set in a process that judges one message, which seldom holds any of a week's values. */
  loadsOnDemand = false;
  /** Writes lines for the user's other guards. The worker thread leaves that to the main one. */
  save = (lines: readonly SavedCredentials[]): void => void this.#journal?.append(lines);
  readonly #fingerprinter: Fingerprinter;
  readonly #journal: CredentialJournal | undefined;

  constructor(fingerprinter: Fingerprinter, journal?: CredentialJournal) {
    this.store = new TaintStore(fingerprinter);
    this.#fingerprinter = fingerprinter;
    this.#journal = journal;
  }

  /** Shares the journal, if any, that another thread of this session writes. */
  useSessionJournal(name: string | undefined, onProblem: OnStateProblem): void {
    if (name !== undefined && name !== this.sessionJournal?.name)
      this.sessionJournal = openCredentialJournal(onProblem, name);
  }

  /** Takes in what other guards, and earlier runs, have saved since the last look. */
  refresh(limits: MemoryLimits): void {
    if (!this.loadsOnDemand) this.#load(limits);
    else if (!this.store.unread) this.#defer(limits);
  }

  #defer(limits: MemoryLimits): void {
    const journals = [limits.rememberDays > 0 ? this.#journal : undefined, this.sessionJournal];
    const summaries = journals.flatMap((journal) => (journal && summaryOf(journal)) ?? []);
    const load = (): void => {
      this.store.unread = undefined;
      this.loadsOnDemand = false;
      this.#load(limits);
    };
    this.store.unread = { summaries, load };
    if (summaries.some(({ others }) => others > limits.maxEntries)) this.store.hasEvicted = true;
  }

  #load({ rememberDays, maxEntries }: MemoryLimits): void {
    const lines = rememberDays > 0 ? (this.#journal?.readNew() ?? []) : [];
    for (const { read, expires: savedUntil, source, credentials } of lines) {
      const expires = Math.min(savedUntil, read + rememberDays * DAY_MS);
      for (const { id, prints, maskedAs, name } of credentials) {
        this.store.put(
          { id, prints, maskedAs, name, isCredential: true, sources: [source], expires, savedUntil },
          true,
        );
      }
    }
    const own = this.sessionJournal?.readNew() ?? [];
    for (const { source, credentials, areOthers } of own) {
      for (const { id, prints, maskedAs, name } of credentials) {
        const isCredential = !areOthers;
        this.store.put({ id, prints, maskedAs, name, isCredential, sources: [source], ...UNSAVED }, isCredential);
      }
    }
    if (lines.length + own.length > 0) this.store.evict(maxEntries);
  }

  /** Later values count as newer. `scrub` masks a source's label, which may be a URL with a key in it. */
  remember(values: readonly TaintedValue[], limits: MemoryLimits, scrub: (label: string) => string): void {
    const pieces = distinctPieces(values, limits.maxValueBytes);
    const room = Math.max(CROWDED - this.store.credentialCount, CREDENTIALS_PER_RESULT_WHEN_CROWDED);
    const credentials = new Set(pieces.filter(({ isCredential }) => isCredential).slice(-room));
    const others = pieces.filter((piece) => !credentials.has(piece));
    // What would be evicted at once is not worth fingerprinting.
    if (others.length > limits.maxEntries) this.store.hasEvicted = true;
    const kept = others.slice(-limits.maxEntries);
    this.#saveForSession(limits.rememberDays > 0 ? kept : [...kept, ...credentials], scrub);
    for (const piece of kept) this.store.put(this.#fingerprint(piece), false);

    const read = Date.now();
    const savedUntil = read + limits.rememberDays * DAY_MS;
    const unsaved: [Source, Fingerprints][] = [];
    for (const piece of credentials) {
      const stored = this.#fingerprint(piece);
      const isUnsaved = limits.rememberDays > 0 && addsToSaved(this.store.get(stored.id), piece, savedUntil);
      if (isUnsaved) unsaved.push([piece.source, stored]);
      this.store.put(isUnsaved ? { ...stored, savedUntil } : stored, true);
    }
    this.store.evict(limits.maxEntries);
    if (unsaved.length > 0) this.save(linesFor(unsaved, { read, expires: savedUntil }, scrub));
  }

  #saveForSession(pieces: readonly TaintedValue[], scrub: (label: string) => string): void {
    if (!this.sessionJournal) return;
    const values = pieces.map((piece) => [piece.source, this.#fingerprint(piece)] as const);
    const news = values.filter(
      ([source, { id }]) => !this.store.get(id)?.sources.some((other) => isSameOrigin(other, source)),
    );
    if (news.length === 0) return;
    const times = { read: Date.now(), expires: Date.now() + SESSION_MS };
    const credentials = news.filter(([, one]) => one.isCredential);
    const others = news.filter(([, one]) => !one.isCredential);
    this.sessionJournal.append([
      ...linesFor(others, { ...times, areOthers: true }, scrub),
      ...linesFor(credentials, times, scrub),
    ]);
  }

  #fingerprint({ value, isCredential, source, maskedAs, name }: TaintedValue): StoredValue {
    const id = this.#fingerprinter.idOf(value);
    const prints = this.store.get(id)?.prints ?? printsOf(value, this.#fingerprinter);
    return { id, prints, maskedAs, name, isCredential, sources: [source], ...UNSAVED };
  }
}

/** Reading a credential again at the same place is saved once a day at most. */
function addsToSaved(known: StoredValue | undefined, { source, maskedAs }: TaintedValue, until: number): boolean {
  if (!known || known.savedUntil <= until - DAY_MS || (maskedAs && !known.maskedAs)) return true;
  return !known.sources.some((other) => isSameOrigin(other, source));
}

/** Each value once for each of its sources, where it last stands. One that is anywhere a credential is one throughout. */
function distinctPieces(values: readonly TaintedValue[], maxBytes: number): TaintedValue[] {
  const byValue = new Map<string, TaintedValue[]>();
  for (const tainted of values) {
    for (const value of piecesOf(tainted.value, maxBytes)) {
      const earlier = byValue.get(value) ?? [];
      const isCredential = tainted.isCredential || earlier.some((other) => other.isCredential);
      const elsewhere = earlier.filter(({ source }) => source !== tainted.source).slice(-MAX_ORIGINS);
      touch(byValue, value, [...elsewhere, { ...tainted, value, isCredential }]);
    }
  }
  return [...byValue.values()].flat();
}

/** A long value is kept in pieces, so that its tail is recognised as well as its head. */
function piecesOf(value: string, maxBytes: number): string[] {
  if (Buffer.byteLength(value) <= maxBytes) return [value];
  const size = Math.max(MIN_LENGTH, new TextEncoder().encodeInto(value, new Uint8Array(maxBytes)).read);
  const count = Math.min(MAX_PIECES, Math.ceil(value.length / size));
  const pieces = Array.from({ length: count }, (_, index) =>
    index === count - 1 ? value.slice(-size) : value.slice(index * size, (index + 1) * size),
  );
  return pieces.filter((piece) => !PADDING.test(piece));
}
