import { readFileSync, statSync } from "node:fs";
import type { Span } from "../../detectors/finding.js";
import { linesOf, mergeSpans } from "../../detectors/spans.js";
import { findLookalikes } from "../../detectors/text/placeholder.js";
import { attempt } from "../../util/errors.js";
import type { MaskedValue } from "../placeholders.js";
import { quotingAt, respell } from "../quoting.js";
import { detach } from "../recent.js";

/** A larger file is neither watched nor searched for a placeholder's value. */
export const MAX_FILE_BYTES = 16 * 1024 * 1024;

/** A file on this disk, and what masking would hide of it. */
export interface SecretFile {
  readonly path: string;
  readonly text: string;
  /** What it holds now, with the values of any of its own placeholders that are waiting to be put back. */
  readonly secrets: readonly MaskedValue[];
  /** Also what it held earlier in the session. */
  readonly valuesByTag: ReadonlyMap<string, MaskedValue>;
}

export interface SecretSearch {
  /** The spans that a read of this text would have masked. */
  findSecrets(text: string): (Span & { readonly rule: string })[];
  tagFor(secret: string): string;
}

/** Values that were masked in a file, and that the scanner does not find there. */
const MAX_SOUGHT_ONE_BY_ONE = 100;
const IN_JSON_STRING = { depth: 1, inJson: true };
const UNQUOTED = { depth: 0, inJson: false };

/** Undefined for anything but a regular file within the limit. Opening a pipe or a device could wait for ever. */
export function readTextFile(path: string, maxBytes = MAX_FILE_BYTES): string | undefined {
  return attempt(() => {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size <= maxBytes ? readFileSync(path, "utf8") : undefined;
  });
}

/** Masks a file again in thought. Since tags are stable, that finds the value behind a placeholder of any session. */
export function readSecretFile(
  path: string,
  { findSecrets, tagFor }: SecretSearch,
  earlier: ReadonlyMap<string, MaskedValue> = new Map(),
): SecretFile {
  const text = readTextFile(path) ?? "";
  const secrets = findLookalikes(text).flatMap(({ tag }) => earlier.get(tag ?? "") ?? []);
  const valuesByTag = new Map(earlier);
  const spans = mergeSpans(findSecrets(text).sort((a, b) => a.start - b.start));
  for (const { start, end, rule } of spans.flatMap((span) => linesOf(text, span))) {
    const value = { secret: detach(text.slice(start, end)), rule, quoting: quotingAt(text, start) };
    secrets.push(value);
    // A server that prints a file inside JSON shows a secret with its quotes and backslashes escaped.
    for (const shown of new Set([value.secret, respell(value.secret, UNQUOTED, IN_JSON_STRING)])) {
      valuesByTag.set(tagFor(shown), value);
    }
  }
  const scanned = new Set(secrets.map(({ secret }) => secret));
  const missed = [...earlier.values()].filter(({ secret }) => !scanned.has(secret)).slice(-MAX_SOUGHT_ONE_BY_ONE);
  return { path, text, secrets: [...secrets, ...missed.filter(({ secret }) => text.includes(secret))], valuesByTag };
}
