import type { Span } from "../../finding.js";
import type { Rule } from "../../rule.js";
import { endOf, isEscapedSpace, matchAt } from "../chars.js";
import type { Matches } from "../matches.js";
import type { KeywordRule } from "../types.js";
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
/** A key's last line can be of any length. It is known by standing at the end of a line, or of a string. */
const LAST_LINE =
  /(?<![A-Za-z0-9+/])(?:[A-Za-z0-9+/]|\\\/){1,80}={0,2}(?=\r?\n|\\{1,4}[rn]|["'`]|(?:\^M)?\$| ?----|$)/g;
/** What follows a file's name in the margin, as `grep` prints it. */
const IN_FILE_NAME = /[.:_-]\w/y;
const ARMOUR = /-----(BEGIN|END) ([A-Z\d ]{1,40})-----|^(ssh-|ecdsa-)/gm;

/** An armoured PGP key with its signatures can be this long. */
const MAX_BODY = 65_536;
const MIN_FIRST_LINE = 24;
/** Room for headers such as `Proc-Type` and `Comment`, then for line numbers, indentation, quotes or a file name. */
const MAX_HEADERS = 240;
const MAX_GAP = 100;
/** With both BEGIN and END present it is surely a key, so more other text is allowed between its lines. */
const MAX_MARGIN = 800;
const MAX_CERTIFICATE = 8192;

/** A private key holds its public key, so one of its lines can also stand in a certificate, where it is no secret. */
export function isInPublicKey(text: string, at: number): boolean {
  const nearest = [...text.slice(Math.max(0, at - MAX_CERTIFICATE), at).matchAll(ARMOUR)].at(-1);
  if (nearest === undefined) return false;
  const [, marker, kind = "", sshType] = nearest;
  if (sshType) return !nearest.input.includes("\n", nearest.index);
  return marker === "BEGIN" && !kind.includes("PRIVATE");
}

function inspectMarker(text: string, keyword: Span, found: Matches): number {
  const match = matchAt(MARKER, text, keyword.end);
  // A PuTTY file has no markers: its key follows `Private-Lines:`.
  if (match === null && text[keyword.end - 1] !== ":") return keyword.end;
  const start = match === null ? keyword.end : keyword.end - (match[1] as string).length;
  const end = keyword.end + (match?.[0].length ?? 0);
  const lines = match?.[2] === "END" ? findBefore(text, start) : findAfter(text, end);
  // One match a line, and only the key's own characters: the markers, numbers and indentation around it are no secret.
  for (const line of lines.map((run) => withoutDiffMark(text, run))) {
    found.addSecret(PRIVATE_KEY, line.start, line.end, text.slice(line.start, line.end));
  }
  return Math.max(end, lines.at(-1)?.end ?? 0);
}

/** The lines of the whole block, or of as much as there is when the text was cut off. */
function findAfter(text: string, headerEnd: number): Span[] {
  const rest = text.slice(headerEnd, headerEnd + MAX_BODY);
  const stop = rest.search(/----|Private-(?:MAC|Lines)/i);
  const bodyEnd = headerEnd + (stop === -1 ? rest.length : stop);
  const lines = findLines(text, headerEnd, bodyEnd);
  const [first, last] = [lines[0], lines.at(-1)];
  if (first === undefined || last === undefined) return [];
  const hasFooter = stop !== -1 && endOf(END_MARKER, text, bodyEnd) !== -1;
  if (hasFooter && Math.max(first.start - headerEnd, bodyEnd - last.end) <= MAX_MARGIN) {
    return withLastLine(text, lines, bodyEnd);
  }
  if (first.start - headerEnd > MAX_HEADERS) return [];
  const chain = lines.slice(
    0,
    lines.findIndex((line, at) => (lines[at + 1]?.start ?? Infinity) - line.end > MAX_GAP) + 1,
  );
  // Without a footer, a last line must have the same margin as the line before it.
  const { start, end } = chain.at(-1) as Span;
  return withLastLine(text, chain, bodyEnd, end + start - (chain.at(-2)?.end ?? headerEnd) + 1);
}

/** The end of a key whose start was cut off, as by `tail`. */
function findBefore(text: string, footerStart: number): Span[] {
  const from = Math.max(0, footerStart - MAX_BODY);
  const lines = findLines(text, from + text.slice(from, footerStart).lastIndexOf("----") + 1, footerStart);
  const gap = lines.findLastIndex((line, at) => (lines[at + 1]?.start ?? footerStart) - line.end > MAX_GAP);
  return withLastLine(text, lines.slice(gap + 1), footerStart);
}

/** Adds a last line that is too short to look like a key by itself. A line that ends in padding has none after it. */
function withLastLine(text: string, lines: Span[], bodyEnd: number, latestStart = bodyEnd): Span[] {
  const from = lines.at(-1)?.end;
  if (from === undefined || text[from - 1] === "=") return lines;
  // The footer's dashes tell where a line ends.
  for (const { 0: run, index } of text.slice(from, Math.min(bodyEnd + 4, latestStart + 100)).matchAll(LAST_LINE)) {
    const start = from + index + (isEscapedSpace(text, from + index) ? 1 : 0);
    const end = from + index + run.length;
    // Before a footer, a space may end a line only if the whole key stands on one. Otherwise this is a line number.
    const isMargin = text[end] === " " && text[from] !== " ";
    if (start <= latestStart && end - start > 1 && !isMargin) return [...lines, { start, end }];
  }
  return lines;
}

/** In a diff, the `+` of an added line reads as base64. It makes the length odd, which that of a key's line never is. */
function withoutDiffMark(text: string, { start, end }: Span): Span {
  const length = text.slice(start, end).replaceAll("\\", "").length;
  return { start: text[start] === "+" && length % 2 === 1 ? start + 1 : start, end };
}

/** The runs of base64 from the first one that could be key material. Long names in source code could not. */
function findLines(text: string, from: number, to: number): Span[] {
  const lines: Span[] = [];
  for (const { 0: run, index } of text.slice(from, to).matchAll(RUN)) {
    const isLine = lines.length === 0 ? isKeyMaterial(run) : run.length >= 60 || /[\d+=]/.test(run) || looksRandom(run);
    const start = from + index;
    const isInMargin = endOf(IN_FILE_NAME, text, start + run.length) !== -1;
    if (isLine && !isInMargin)
      lines.push({ start: isEscapedSpace(text, start) ? start + 1 : start, end: start + run.length });
  }
  return lines;
}

function isKeyMaterial(run: string): boolean {
  return run.length >= MIN_FIRST_LINE && looksRandom(run) && !/^[\da-f]+$/i.test(run);
}
