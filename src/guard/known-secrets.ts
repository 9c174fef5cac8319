import { statSync } from "node:fs";
import type { Finding, Span } from "../detectors/finding.js";
import { isInPublicKey } from "../detectors/text/secrets/private-key.js";
import type { Scanner } from "../detectors/text/types.js";
import type { CallContext, ResultText, ScannedText } from "../taint/call-context.js";
import { pathsNamedBy } from "../taint/files/named-files.js";
import { readTextFile } from "../taint/files/secret-file.js";
import { identifiersIn } from "../taint/learn/identifiers.js";
import { taintedValuesIn } from "../taint/learn/tainted-values.js";
import { Fingerprinter } from "../taint/lookup/fingerprinter.js";
import { indexOfValues } from "../taint/lookup/value-index.js";
import type { TaintedValue } from "../taint/memory.js";
import { MIN_UNLABELLED_LENGTH } from "../taint/tracker.js";
import { exert } from "../util/effort.js";
import { attempt } from "../util/errors.js";
import type { FileInputs } from "./masked-files.js";
import type { Ruleset } from "./ruleset.js";
import { contentOf, type ScannedMessage } from "./scanned-message.js";

const WHY = "This value is a secret where it has its label, or in the file that it comes from.";
const WORTH_A_STAT = 1024;
const MAX_SOURCE_FILES = 16;
const MAX_SOURCE_BYTES = 1024 * 1024;
/** A line that may be from the middle of a private key, or the end of one. Its end is found first, since base64 has few. */
const KEY_LIKE = /(?![^\r\n"\\$^])(?<=[A-Za-z0-9+/]{24}={0,2})|PRIVATE KEY/;

/** Nothing that this hashes is kept, so any key will do. */
const FINGERPRINTER = new Fingerprinter();

export interface KnownSecrets {
  readonly findings: readonly Finding[];
  /** Empty unless the message is a result. */
  readonly tainted: readonly TaintedValue[];
}

/**
 * Finds the secrets that the scanner cannot know by their look: those that have a label elsewhere in the message, that
 * had one in an earlier message, or that the file behind a result shows to be secret. Encoded or not, they are masked.
 */
export function findKnownSecrets(
  scanned: ScannedMessage,
  readBy: CallContext | undefined,
  { rules, session }: FileInputs,
): KnownSecrets {
  const files = readBy ? sourceFilesOf(readBy, scanned, rules) : [];
  const rulesByValue = unrecognisableSecretsIn(
    [...scanned.texts.filter(({ scan }) => scan.secrets.length > 0), ...files],
    rules.scanner,
  );
  const inFiles = readBy && files.length > 0 ? taintedValuesIn(readBy, files, rules.taint) : [];
  const credentials = inFiles.filter(({ isCredential }) => isCredential);
  const sought = new Set([...rulesByValue.keys(), ...credentials.map(({ value }) => value)]);
  const index = sought.size > 0 ? indexOfValues(sought, FINGERPRINTER) : undefined;

  const shown = new Set<string>();
  const searched = index || session.taint.hasMasked ? scanned.texts : [];
  const findings = searched.flatMap((one) => {
    const { text, scan } = one;
    const matches = session.taint.findMasked(text);
    for (const { item, start, end } of index?.find(text) ?? []) {
      const rule = rulesByValue.get(item);
      shown.add(item);
      if (rule && !isInPublicKey(text, start)) matches.push({ start, end, rule });
    }
    if (matches.length === 0) return [];
    return uncovered(matches, scan.secrets).map(({ rule, start, end }): Finding => {
      return { detection: "secret_in_output", rule, why: WHY, argument: one.name, span: { text, start, end } };
    });
  });

  const inResult = readBy ? taintedValuesIn(readBy, contentOf(scanned), rules.taint) : [];
  // A result that was cut from a file has lost the names that show which of its values are identifiers.
  const identifiers = new Set(files.flatMap(({ text }) => identifiersIn(text)));
  const tainted = [
    ...inResult.filter(({ isCredential, value }) => isCredential || !identifiers.has(value)),
    ...credentials.filter(({ value }) => shown.has(value)),
  ];
  // For their fingerprints, and for the files that are read to find where the secrets came from.
  exert(
    30 * Math.min(tainted.length, rules.taint.maxEntries) +
      (readBy && tainted.length > 0 ? bytesNamedBy(readBy) / 100 : 0),
  );
  return { findings, tainted: tainted.map((one) => ({ ...one, maskedAs: rulesByValue.get(one.value) })) };
}

function bytesNamedBy(context: CallContext): number {
  return pathsNamedBy(context).reduce((bytes, path) => bytes + (attempt(() => statSync(path).size) ?? 0), 0);
}

/** Only those that the scanner would miss on their own, so that most sessions never pay for a second pass. */
function unrecognisableSecretsIn(texts: readonly ScannedText[], scanner: Scanner): Map<string, string> {
  const rulesByValue = new Map<string, string>();
  for (const { scan } of texts) {
    for (const { value, rule } of scan.secrets) {
      if (value.length < MIN_UNLABELLED_LENGTH || rulesByValue.has(value)) continue;
      if (scanner.scan(value).secrets.length === 0) rulesByValue.set(value, rule);
    }
  }
  return rulesByValue;
}

/**
 * A result may show a file cut, filtered or decorated, so that its secrets have lost their labels and armour. A file
 * is read again if it is sensitive, or if the result is only a part of it and may hold lines of a private key.
 */
function sourceFilesOf(context: CallContext, { texts }: ScannedMessage, rules: Ruleset): ResultText[] {
  const isRead = context.call.paths.some(({ access, effect }) => effect !== "replace" && access !== "inspect");
  const paths = isRead ? pathsNamedBy(context).slice(0, MAX_SOURCE_FILES) : [];
  return paths.flatMap((path) => {
    const isSensitive = rules.taint.isSensitiveFile(path);
    const text = isSensitive || mayShowPartOfKey(texts, path) ? readTextFile(path, MAX_SOURCE_BYTES)?.text : undefined;
    if (text === undefined || !(isSensitive || text.includes("PRIVATE KEY"))) return [];
    return { text, key: "", name: "", scan: rules.scanner.scan(text), isWholeOutput: false };
  });
}

/** A text that is as long as the file is taken to be the file, which spares most reads a second pass. */
function mayShowPartOfKey(texts: readonly ScannedText[], path: string): boolean {
  const isWorthAStat = texts.length > WORTH_A_STAT || texts.some(({ text }) => text.length > WORTH_A_STAT);
  const size = isWorthAStat ? attempt(() => statSync(path).size) : undefined;
  if ((size ?? 0) > MAX_SOURCE_BYTES) return false;
  const isWholeFile = (text: string): boolean => text.length > WORTH_A_STAT && Buffer.byteLength(text) === size;
  return texts.some(({ text }) => !isWholeFile(text) && KEY_LIKE.test(text));
}

/** The matches that no secret of the scanner's covers. Both lists may be long, and the secrets are in order. */
function uncovered<Match extends Span>(matches: Match[], secrets: readonly Span[]): Match[] {
  let next = 0;
  return matches
    .sort((a, b) => a.start - b.start)
    .filter(({ start, end }) => {
      while ((secrets[next]?.end ?? Infinity) < end) next++;
      return (secrets[next]?.start ?? Infinity) > start;
    });
}
