import { isUtf8 } from "node:buffer";
import type { Reason } from "../../rule.js";
import { splitWords } from "../chars.js";
import type { Matches } from "../matches.js";
import { isRealPassword } from "./connection.js";
import { isMarkedAsDummy } from "./dummy.js";
import { addJudged, MIN_VALUE_LENGTH, type Sensitivity } from "./judge.js";
import { readLabel } from "./labels.js";
import { isLiteral } from "./literal.js";
import { looksRandom } from "./randomness.js";

const BASE64 = /^[A-Za-z\d+/]+={0,2}$/;
/** A file or an address, which holds secrets rather than being one. */
const DOCUMENT = /\n|^[{[]"|:\/\//;
const PUBLIC_PEM = /^-----BEGIN (?:CERTIFICATE|PUBLIC KEY)-/;

/** The last word of a field that says what a credential is for, or describes it. */
const DESCRIPTIVE =
  /^(?:user(?:name)?|login|email|host(?:name)?|server|port|name|namespace|database|db|schema|bucket|region|env|environment|mode|level|type|kind|ids?|uid|uuid|arn|version|stages?|revision|etag|hash|checksum|digest|fingerprint|date|time|timestamp|at|by|created|updated|path|status|title|description|accessor|reference|command|cwd)$/;

/** Whether a field of a secret store holds a name, an address or an id, rather than the secret. */
export function isDescriptive(field: string): boolean {
  return DESCRIPTIVE.test(splitWords(field.slice(-80)).at(-1) ?? "") && readLabel(field) === undefined;
}

/** Judges a value that needs no label, because of where it was kept. */
export function judgeStored(value: string): Sensitivity {
  if (value.length < MIN_VALUE_LENGTH || isMarkedAsDummy(value)) return undefined;
  const isRandom = !/\s/.test(value) && looksRandom(value);
  // A generated password may hold signs that would make anything else a pattern. A template or a hash is none.
  if (isRandom && (isLiteral(value) || !/^[\w./:@?=&%-]+$|\$\{|\{\{|^\$[\w-]{1,20}\$/.test(value))) return "secret";
  return isRealPassword(value) ? "credential" : undefined;
}

export function addStored(rule: Reason, start: number, value: string, found: Matches): void {
  addJudged(judgeStored(value), rule, start, value, found);
}

/**
 * Masks a stored value that is in base64, whatever it holds, unless that is a dummy, a template or public.
 * The secret is the decoded text, since that is what would be used.
 */
export function addEncoded(rule: Reason, start: number, encoded: string, found: Matches): void {
  const decoded = textInBase64(encoded)?.trim();
  if (decoded === undefined) {
    addStored(rule, start, encoded, found);
  } else if (DOCUMENT.test(decoded)) {
    if (!PUBLIC_PEM.test(decoded)) found.addGenericSecret(rule, start, encoded);
  } else if (judgeStored(decoded) !== undefined) {
    found.addGenericSecret(rule, start, decoded, start + encoded.length);
  }
}

/** The text that a value holds, if it is the base64 of one. */
export function textInBase64(encoded: string): string | undefined {
  if (encoded.length % 4 !== 0 || !BASE64.test(encoded)) return undefined;
  const bytes = Buffer.from(encoded, "base64");
  const text = isUtf8(bytes) ? bytes.toString() : "\0";
  return /[^\P{Control}\t\r\n]/u.test(text) ? undefined : text;
}
