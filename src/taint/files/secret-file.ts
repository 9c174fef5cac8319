import { readFileSync, statSync } from "node:fs";
import type { Span } from "../../detectors/finding.js";
import { linesOf, mergeSpans } from "../../detectors/spans.js";
import { findLookalikes } from "../../detectors/text/placeholder.js";
import { exert } from "../../util/effort.js";
import { encodingOf, type TextEncoding } from "../../util/encoding.js";
import { attempt } from "../../util/errors.js";
import type { MaskedValue } from "../placeholders.js";
import { detach } from "../recent.js";

/** A larger file is neither watched nor searched for a placeholder's value. */
export const MAX_FILE_BYTES = 16 * 1024 * 1024;
/** Values that are searched for one by one, because the scanner does not find them in the file. */
export const MAX_UNRECOGNISED = 100;

export interface TextFile {
  readonly text: string;
  readonly encoding: TextEncoding;
}

/** A file on this disk, and what masking would hide of it. */
export interface SecretFile extends TextFile {
  /** What it holds now, with the values of any of its own placeholders that have yet to be repaired. */
  readonly secrets: readonly MaskedValue[];
  /** Also what it held earlier in the session. */
  readonly valuesByTag: ReadonlyMap<string, MaskedValue>;
}

/** What the rules and the session say about files. */
export interface FileRules {
  /** The spans that a read of this text would have masked. */
  findSecrets(text: string): (Span & { readonly rule: string })[];
  tagFor(secret: string): string;
  isSensitive(path: string): boolean;
}

/** Undefined for anything but a regular file within the limit. Opening a pipe or a device could wait for ever. */
export function readTextFile(path: string, maxBytes = MAX_FILE_BYTES): TextFile | undefined {
  return attempt(() => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.size > maxBytes) return undefined;
    exert(stats.size / 100);
    const bytes = readFileSync(path);
    const encoding = encodingOf(bytes);
    return { text: bytes.toString(encoding), encoding };
  });
}

/**
 * Scans a file and gives each secret its tag. Since tags are stable, that finds the value behind a placeholder of any
 * session. `earlier` is what the file is known to have held, and `expected` what it may hold unknown to the scanner.
 */
export function readSecretFile(
  path: string,
  { findSecrets, tagFor }: FileRules,
  earlier: ReadonlyMap<string, MaskedValue> = new Map(),
  expected: Iterable<MaskedValue> = earlier.values(),
): SecretFile {
  const { text, encoding } = readTextFile(path) ?? { text: "", encoding: "utf8" };
  const spans = mergeSpans(findSecrets(text).sort((a, b) => a.start - b.start)).flatMap((span) => linesOf(text, span));
  const found = spans.map(({ start, end, rule }) => ({ secret: detach(text.slice(start, end)), rule }));
  const recognised = new Set(found.map(({ secret }) => secret));
  const unrecognised = [...expected].filter(({ secret }) => !recognised.has(secret)).slice(-MAX_UNRECOGNISED);
  const held = [...found, ...unrecognised.filter(({ secret }) => text.includes(secret))];

  const valuesByTag = new Map(earlier);
  for (const value of held) for (const shown of shownAs(value.secret, encoding)) valuesByTag.set(tagFor(shown), value);
  const unrepaired = earlier.size === 0 ? [] : findLookalikes(text).flatMap(({ tag }) => earlier.get(tag ?? "") ?? []);
  return { text, encoding, secrets: [...held, ...unrepaired], valuesByTag };
}

/** A server may print a file inside JSON, and most take any file for UTF-8. A tag is that of what was shown. */
function shownAs(secret: string, encoding: TextEncoding): Set<string> {
  const asUtf8 = Buffer.from(secret, encoding).toString().replace(/\0$/, "");
  return new Set([secret, JSON.stringify(secret).slice(1, -1), asUtf8]);
}
