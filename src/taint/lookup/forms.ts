import type { Span } from "../../detectors/finding.js";
import { base64Core } from "../../util/encoding.js";

/** Shorter text turns up by chance. */
export const MIN_LENGTH = 6;

/** Base64 comes in three alignments: by how many bytes of its first group of three come before the value. */
export const ENCODINGS = ["plain", "hex", "base64+0", "base64+1", "base64+2"] as const;

export type Encoding = (typeof ENCODINGS)[number];

/** One way in which a value can be written. */
export interface Form {
  readonly text: string;
  readonly encoding: Encoding;
}

const SEPARATED_NUMBER = /^\+?[\d ().-]+$/;
/** How a single quote is written between single quotes: in a shell, in two ways, and in SQL or PowerShell. */
const QUOTED_QUOTES = ["'\\''", `'"'"'`, "''"];

/** Escapes such as `%40` can stand in any mixture, so they are undone in the searched text instead (escapes.ts). */
export function formsOf(value: string): Form[] {
  const bytes = Buffer.from(value);
  const spellings = new Set([value, value.replaceAll(" ", "+")]);
  if (value.includes("'")) for (const quote of QUOTED_QUOTES) spellings.add(value.replaceAll("'", quote));
  if (SEPARATED_NUMBER.test(value)) spellings.add(value.replace(/\D/g, ""));
  const forms: Form[] = [...spellings].map((text) => ({ text, encoding: "plain" }));
  forms.push({ text: bytes.toString("hex"), encoding: "hex" });
  for (const offset of [0, 1, 2] as const) {
    const standard = base64Core(bytes, offset);
    const urlSafe = standard.replaceAll("+", "-").replaceAll("/", "_");
    for (const text of new Set([standard, urlSafe])) forms.push({ text, encoding: `base64+${offset}` });
  }
  return forms.filter((form) => form.text.length >= MIN_LENGTH);
}

/** Hex digits and e-mail addresses mean the same in either case. */
export function foldCase(form: string): string {
  return /@|^[\da-f]+$/i.test(form) ? form.toLowerCase() : form;
}

/** What a form that stands at `span` covers, or undefined if it is only a part of some longer word or number. */
export function coveredBy(encoding: Encoding, text: string, span: Span): Span | undefined {
  if (encoding === "hex") return span;
  if (encoding !== "plain") return widenBase64(Number(encoding.at(-1)), text, span);
  if (isUnmistakable(text.slice(span.start, span.end))) return span;
  return runsOn(text, span.start) || runsOn(text, span.end) ? undefined : span;
}

/** Takes in the shared characters at each end, and the padding. */
function widenBase64(offset: number, text: string, { start, end }: Span): Span {
  const skipped = Math.ceil((offset * 4) / 3);
  const endsMidGroup = (skipped + end - start) % 4 !== 0;
  const head = skipped > 0 && /[\w+/-]/.test(text.charAt(start - 1)) ? 1 : 0;
  const tail = endsMidGroup ? (/^[\w+/-]={0,2}/.exec(text.slice(end, end + 3))?.[0].length ?? 0) : 0;
  return { start: start - head, end: end + tail };
}
/** Whether a match counts even inside a longer word. An address does not, since it may be the tail of another. */
function isUnmistakable(text: string): boolean {
  return text.length >= 12 && /\d/.test(text) && /[a-z]/i.test(text) && !/^[\w.+-]+@[\w.-]+\.[a-z]+$/i.test(text);
}

/** Whether one word or number continues across this position. */
function runsOn(text: string, at: number): boolean {
  return at > 0 && /^(?:[a-z]{2}|\d{2})$/i.test(text.slice(at - 1, at + 1));
}
