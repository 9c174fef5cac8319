import { unescape as unescapePercent } from "node:querystring";
import { isSignedLink } from "../../detectors/text/secrets/public.js";
import { DATE, isOrdinary } from "./ordinary.js";

const MIN_MIXED_LENGTH = 12;
const MIN_DIGITS = 9;

/** Letters of the alphabetic scripts, digits, and the punctuation that does not separate values. */
const WORD_CHARACTER = String.raw`[\w!#$%&*+./?@^~\u00c0-\u052f-]`;
const WORD_END = String.raw`(?![.!?*]?[\w@%+/-]|[#$&^~])`;

const URL = String.raw`[a-z][a-z\d+.-]{1,20}://[^\s"'<>\x60]+`;
const EMAIL = String.raw`[\w.+-]{1,64}@[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63}){0,5}\.[a-z]{2,24}`;
const GROUPED_DIGITS = String.raw`\d{1,20}(?:[.-]\d{1,12}){0,5}`;
const SPACED_DIGITS = String.raw`\d{1,5}(?: \d{2,6}){1,4}`;
const NUMBER = String.raw`(?:\+\d{1,3}[ .-]?)?(?:\(\d{1,4}\)[ .-]?)?(?:${SPACED_DIGITS}|${GROUPED_DIGITS})`;

/** Each alternative but the last is bounded or cannot fail, and the last takes a whole word, so the scan is linear. */
const TOKEN = new RegExp(
  `(${URL})|${DATE}${WORD_END}|(${EMAIL})(?![\\w-])|(${NUMBER})${WORD_END}|(${WORD_CHARACTER}+)`,
  "gi",
);

/** What follows the name in `NAME=value` or `"name": value`. */
const AFTER_NAME = /["']?[ \t]{0,8}(?:=(?!=|$)|:)/y;
const IDENTIFIER = /^[a-z_.-]+(?:\d{1,4}[a-z_.-]+){0,3}\d{0,3}$/i;
const SENTRY_DSN = /^https?:\/\/[\da-f]{32}@[\w.:-]{1,100}\/\d{1,20}$/;

/** The values in a sensitive text that would give it away: addresses, personal numbers and ids of mixed characters. */
export function* distinctiveValues(text: string): Generator<string> {
  for (const { 0: token, 1: url, 2: email, 3: number, 4: word, index } of text.matchAll(TOKEN)) {
    if (url) yield* secretsInUrl(url);
    else if (email) yield email;
    else if (number) yield* personalNumbers(number);
    else if (word && word.length >= MIN_MIXED_LENGTH && !isName(word, text, index + token.length)) {
      yield* mixedValues(word);
    }
  }
}

export function isMixed(value: string): boolean {
  return value.length >= MIN_MIXED_LENGTH && /\d/.test(value) && /\p{L}/u.test(value) && !isOrdinary(value);
}

function mixedValues(word: string): string[] {
  // Full stops and Markdown's marks belong to the sentence.
  const value = word.replace(/^\*{1,3}|[.*]{1,4}$/g, "");
  return isMixed(value) ? [value] : [];
}

/** `OAUTH2_CLIENT_ID` and `address_line1` mix letters with digits too. */
function isName(word: string, text: string, end: number): boolean {
  AFTER_NAME.lastIndex = end;
  return AFTER_NAME.test(text) && word.length <= 80 && IDENTIFIER.test(word);
}

function personalNumbers(number: string): string[] {
  const national = number.replace(/^\+\d{1,3}[ .-]/, "");
  return [...new Set([number, national])].filter(isPersonalNumber);
}

function isPersonalNumber(number: string): boolean {
  if (number.length < MIN_DIGITS || number.replace(/\D/g, "").length < MIN_DIGITS) return false;
  const isUnixTime = /^1[4-9]\d{8}(?:\d{3}){0,3}$/.test(number);
  const isMeasure = /^\d+\.\d+$|^\d+0{5}$/.test(number) || isSize(Number(number));
  return !isUnixTime && !isMeasure && !isOrdinary(number);
}

/** A whole number of mebibytes, or the largest value of an integer type. */
function isSize(number: number): boolean {
  return Number.isSafeInteger(number) && (number % 2 ** 20 === 0 || (number + 1) % 2 ** 20 === 0);
}

/** A plain URL yields nothing, nor does one that is made to be handed out. One that carries a key, as a webhook's does, yields that key. */
function secretsInUrl(url: string): string[] {
  if (isSignedLink(url) || SENTRY_DSN.test(url)) return [];
  const afterScheme = url.slice(url.indexOf("//") + 2);
  const withoutHost = afterScheme.replace(/^([^/?#]*@)?[^/?#]*/, "$1 ");
  return unescapePercent(withoutHost)
    .split(/[^\w-]+/)
    .filter((part) => part.split(/[_-]/).some((run) => run.length >= 16 && isMixed(run)));
}
