import { endOf, matchAt } from "../chars.js";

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
const LONG_TOKEN = new RegExp(`[\\w+/.~-]{${MAX_PASSWORD},${MAX_TOKEN}}={0,2}`, "y");
const BARE = /[^\s"'`\\<,;\u2018-\uffff]{1,128}/y;
const BARE_VARIABLE = /[^\s"'`\\\u2018-\uffff]{1,128}/y;
const NEXT_PAIR = /[&,;][\w.-]{1,40}=|&amp;|<\//;
const CLOSING = /(?:[.,;:)\]}|]|\*\*){1,4}$/;

/** Reads the value that starts at `at`, without its quotes or the punctuation after it. */
export function readValue(text: string, at: number, isVariable: boolean): Value | undefined {
  const start = Math.max(at, endOf(QUOTE, text, at));
  const isQuoted = start > at;
  const value = isQuoted ? readQuoted(text, start, text.slice(at, start)) : readBare(text, start, isVariable);
  if (value === undefined) return undefined;
  const long = value.length >= MAX_PASSWORD - 4 ? matchAt(LONG_TOKEN, text, start)?.[0] : undefined;
  return { start, text: long ?? value, isQuoted };
}

function readQuoted(text: string, start: number, quote: string): string | undefined {
  const rest = text.slice(start, start + MAX_PASSWORD + quote.length);
  let end = rest.indexOf(quote);
  while (end > 0 && rest[end - 1] === "\\") end = rest.indexOf(quote, end + 1);
  // Without its closing quote, the text was cut off or the value is a long token.
  if (end === -1) return /^[\w+/.~=-]+$/.test(rest) ? rest : undefined;
  const value = rest.slice(0, end);
  return /\n|\\n/.test(value) ? undefined : value;
}

function readBare(text: string, start: number, isVariable: boolean): string | undefined {
  const word = matchAt(isVariable ? BARE_VARIABLE : BARE, text, start)?.[0];
  if (word === undefined) return undefined;
  const nextPair = word.search(NEXT_PAIR);
  return (nextPair === -1 ? word : word.slice(0, nextPair)).replace(CLOSING, "");
}
