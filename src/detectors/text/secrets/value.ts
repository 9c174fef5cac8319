import { endOf, matchAt } from "../chars.js";
import { isUnlikeWords } from "./randomness.js";

export interface Value {
  readonly start: number;
  readonly text: string;
  readonly isQuoted: boolean;
}

/** The longest password. Only a token, which cannot hold another assignment, is read further. */
const MAX_PASSWORD = 128;
export const MAX_TOKEN = 8192;

// A quote is escaped once or more when the text is itself inside a JSON string.
const QUOTE = /\\{0,3}["'`]/y;
/** How YAML and SQL, and a shell in two ways, write a single quote between single quotes. */
export const QUOTED_QUOTE = /'\\{1,2}''|'"'"'|''/y;
const LONG_TOKEN = new RegExp(`[\\w+/.~-]{${MAX_PASSWORD},${MAX_TOKEN}}={0,2}`, "y");
/** What ends a value among other words, unless it has letters or digits on both sides. */
const INNER = String.raw`(?<=\w)(?:'|\\\\|\\(?![nrtux])|[\u3040-\ud7ff]{1,8})(?=\w)`;
const BARE = new RegExp(String.raw`(?:[^\s"'\x60\\<,;\u2018-\uffff]|${INNER}){1,128}`, "y");
const BARE_VARIABLE = new RegExp(String.raw`(?:[^\s"'\x60\\\u2018-\uffff]|${INNER}){1,128}`, "y");
const NEXT_PAIR = /(?:[&,;]|\\n)[\w.-]{1,40}=|&amp;|<\//;
const CLOSING = /(?:[.,;:)\]}|]|\*\*){1,4}$/;

/** From the start of a line to a setting's value: a file's name, a line number, a diff's sign, indentation, the name. */
const SETTING = String.raw`(?:[\w./-]{1,80}:)?[ \t\d:+\u2192\ufeff\ufffd-]{0,40}(?:export )?[\w.-]{1,64}(?: ?=|:) {0,8}`;
const REST_OF_LINE = new RegExp(String.raw`(?<=(?:^|\n)${SETTING})[^\r\n]{1,256}`, "y");
const REST_OF_LINE_IN_JSON = new RegExp(String.raw`(?<=(?:\\n|[:[] ?")${SETTING})(?:[^"\\\r\n]|\\[^nr]){1,256}`, "y");
const UP_TO_PUNCTUATION = /[^\r\n"'`\\<,;|\u2018-\uffff]{1,128}/y;

/** Reads the value that starts at `at`, without its quotes or the punctuation after it. */
export function readValue(text: string, at: number, isVariable: boolean): Value | undefined {
  const start = Math.max(at, endOf(QUOTE, text, at));
  const isQuoted = start > at;
  const value = isQuoted ? readQuoted(text, start, text.slice(at, start)) : readBare(text, start, isVariable);
  if (value === undefined) return undefined;
  const long = value.length >= MAX_PASSWORD - 4 ? matchAt(LONG_TOKEN, text, start)?.[0] : undefined;
  return { start, text: long ?? value, isQuoted };
}

/** The most that an unquoted value can be. A setting with a line to itself may hold anything, up to a comment. */
export function readSetting(text: string, start: number): Value | undefined {
  const line = (matchAt(REST_OF_LINE, text, start) ?? matchAt(REST_OF_LINE_IN_JSON, text, start))?.[0];
  if (endOf(QUOTE, text, start) !== -1) return undefined;
  if (line === undefined) return readRandomWords(text, start);
  const [uncommented = ""] = line.split(/\s(?:#|\/\/)/, 1);
  // A last quote closes a string that began on an earlier line, and a last backslash continues a command.
  const value = untilNextPair(uncommented.trimEnd().replace(/[\\"'`,;]{1,4}$/, "")).trimEnd();
  return value.length > MAX_PASSWORD ? undefined : { start, text: value, isQuoted: false };
}

/** In `PGPASSWORD=… psql shop` it does not: what follows the first word is no part of the password. */
export function isOneValue(setting: string): boolean {
  const [, ...later] = setting.split(/\s+/);
  return later.every((word) => isUnlikeWords(word) && !/^[-./~$]|=.|:\/\//.test(word));
}

/** Among other words, as in XML or a connection string, only further random ones can belong to a value. */
function readRandomWords(text: string, start: number): Value | undefined {
  const words = untilNextPair(matchAt(UP_TO_PUNCTUATION, text, start)?.[0].trimEnd() ?? "");
  return words.includes(" ") && isOneValue(words) ? { start, text: words, isQuoted: false } : undefined;
}

function readQuoted(text: string, start: number, quote: string): string | undefined {
  const rest = text.slice(start, start + MAX_PASSWORD + quote.length);
  const end = closingQuote(rest, quote);
  // Without its closing quote, the text was cut off or the value is a long token.
  if (end === -1) return /^[\w+/.~=-]+$/.test(rest) ? rest : undefined;
  const value = rest.slice(0, end);
  const isSeveralLines = value.includes("\n") || (value.includes("\\n") && value.includes(" "));
  return isSeveralLines ? undefined : value;
}

function closingQuote(text: string, quote: string): number {
  for (let at = text.indexOf(quote); at !== -1; at = text.indexOf(quote, at + 1)) {
    let backslashes = 0;
    while (text[at - backslashes - 1] === "\\") backslashes++;
    const quotedEnd = endOf(QUOTED_QUOTE, text, at);
    if (quotedEnd !== -1) at = quotedEnd - 1;
    // Each level of JSON doubles the backslashes of the value, as it does those of the quote.
    else if (backslashes % (2 * quote.length) === 0) return at;
  }
  return -1;
}

function readBare(text: string, start: number, isVariable: boolean): string | undefined {
  const word = matchAt(isVariable ? BARE_VARIABLE : BARE, text, start)?.[0];
  return word === undefined ? undefined : untilNextPair(word);
}

function untilNextPair(text: string): string {
  const nextPair = text.search(NEXT_PAIR);
  return (nextPair === -1 ? text : text.slice(0, nextPair)).replace(CLOSING, "");
}
