import type { Span } from "../../finding.js";
import type { Rule } from "../../rule.js";
import { endOf, isEscapedSpace, matchAt } from "../chars.js";
import type { KeywordRule } from "../keyword-rule.js";
import type { Matches } from "../matches.js";
import { looksRandom } from "./randomness.js";

const marker = (word: string, kind: string): string => `-----${word} ${kind}PRIVATE KEY-----`;

export const PRIVATE_KEY: Rule & KeywordRule = {
  id: "private_key",
  why: "This is a private key, or a part of one.",
  examples: {
    match: [
      `${marker("BEGIN", "RSA ")}\n{base64:64}\n{base64:64}\n{base64:20}\n${marker("END", "RSA ")}`,
      `${marker("BEGIN", "OPENSSH ")}\n{base64:70}\n{base64:70}`,
      "Private-Lines: 1\n{base64:48}\nPrivate-MAC: {hex:64}",
    ],
    pass: [
      `if (pem.startsWith("${marker("BEGIN", "")}")) return parseUnencryptedPkcs8PrivateKeyInfo(pem);`,
      `${marker("BEGIN", "")}\n...\n${marker("END", "")}`,
      "-----BEGIN PUBLIC KEY-----\n{base64:64}\n-----END PUBLIC KEY-----",
    ],
  },
  keywords: ["PRIVATE KEY-", "PRIVATE KEY -", "KEY BLOCK-", "Private-Lines:"],
  inspect: inspectMarker,
};

const MARKER = /(?<=(-{4,5} ?(BEGIN|END) (?:[A-Z\d]{1,12} ){0,3}PRIVATE KEY(?: BLOCK)? ?-))-{3,4}/y;
const END_MARKER = /-{4,5} ?END (?:[A-Z\d]{1,12} ){0,3}PRIVATE KEY(?: BLOCK)? ?-{4,5}/y;
const RUN = /[A-Za-z0-9+/](?:[A-Za-z0-9+/]|\\\/){15,20000}={0,2}/g;
const LAST_LINE = /(?:\r?\n|\\n)[ \t]{0,40}[A-Za-z0-9+/]{1,15}={0,2}(?![^\r\n"\\])/y;

/** An armoured PGP key with its signatures can be this long. */
const MAX_BODY = 65_536;
const MIN_FIRST_LINE = 24;
/** Room for headers such as `Proc-Type` and `Comment`, then for line numbers, indentation, quotes or a file name. */
const MAX_HEADERS = 240;
const MAX_GAP = 100;
/** With both BEGIN and END present it is surely a key, so more other text is allowed between its lines. */
const MAX_MARGIN = 800;

function inspectMarker(text: string, keyword: Span, found: Matches): number {
  const match = matchAt(MARKER, text, keyword.end);
  // A PuTTY file has no markers: its key follows `Private-Lines:`.
  if (match === null && text[keyword.end - 1] !== ":") return keyword.end;
  const start = match === null ? keyword.end : keyword.end - (match[1] as string).length;
  const end = keyword.end + (match?.[0].length ?? 0);
  const key = match?.[2] === "END" ? findBefore(text, { start, end }) : findAfter(text, { start, end });
  if (key === undefined) return end;
  found.addSecret(PRIVATE_KEY, key.start, key.end, text.slice(key.start, key.end));
  return key.end;
}

/** The whole block, or as much of it as there is when the text was cut off. */
function findAfter(text: string, header: Span): Span | undefined {
  const rest = text.slice(header.end, header.end + MAX_BODY);
  const stop = rest.search(/----|Private-(?:MAC|Lines)/i);
  const lines = findLines(text, header.end, header.end + (stop === -1 ? rest.length : stop));
  const first = lines[0];
  if (first === undefined) return undefined;
  const start = header.start === header.end ? first.start : header.start;
  const footerEnd = stop === -1 ? -1 : endOf(END_MARKER, text, header.end + stop);
  const margin = Math.max(first.start - header.end, header.end + stop - (lines.at(-1) as Span).end);
  if (footerEnd !== -1 && margin <= MAX_MARGIN) return { start, end: footerEnd };
  if (first.start - header.end > MAX_HEADERS) return undefined;
  const last = lastInChain(lines);
  return { start, end: Math.max(last.end, endOf(LAST_LINE, text, last.end)) };
}

/** The end of a key whose start was cut off, as by `tail`. */
function findBefore(text: string, footer: Span): Span | undefined {
  const from = Math.max(0, footer.start - MAX_BODY);
  const stop = text.slice(from, footer.start).lastIndexOf("----");
  let start = footer.start;
  for (const line of findLines(text, from + stop + 1, footer.start).reverse()) {
    if (start - line.end > MAX_GAP) break;
    start = line.start;
  }
  return start === footer.start ? undefined : { start, end: footer.end };
}

/** The runs of base64 from the first one that could be key material. Long names in source code could not. */
function findLines(text: string, from: number, to: number): Span[] {
  const lines: Span[] = [];
  for (const { 0: run, index } of text.slice(from, to).matchAll(RUN)) {
    const isLine = lines.length === 0 ? isKeyMaterial(run) : run.length >= 60 || /[\d+=]/.test(run) || looksRandom(run);
    const start = from + index;
    if (isLine) lines.push({ start: isEscapedSpace(text, start) ? start + 1 : start, end: start + run.length });
  }
  return lines;
}

function isKeyMaterial(run: string): boolean {
  return run.length >= MIN_FIRST_LINE && looksRandom(run) && !/^[\da-f]+$/i.test(run);
}

function lastInChain(lines: readonly Span[]): Span {
  return lines.find((line, index) => (lines[index + 1]?.start ?? Infinity) - line.end > MAX_GAP) as Span;
}
