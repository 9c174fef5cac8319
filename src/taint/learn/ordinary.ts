const MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}";
const TIME = String.raw`(?:[T _-]?\d\d[:.-]?\d\d(?:[:.-]?\d\d(?:[.,]\d{1,9})?)? ?(?:Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?)?`;
const YEAR = String.raw`(?:19|20)\d\d`;

/** A date, with its time if it has one. */
export const DATE =
  String.raw`(?:${YEAR}[-/.]?(?:0[1-9]|1[0-2])[-/.]?(?:[0-2]\d|3[01])|\d\d?[-/.]\d\d?[-/.]${YEAR}|` +
  String.raw`\d\d?[-/ ]${MONTH}[-/ ]${YEAR}|${MONTH}[- ]\d\d?,?[- ]${YEAR})${TIME}`;

const SETTING_WORDS =
  "production|development|staging|testing|preview|default|enabled|disabled|localhost|undefined|unknown|warning|verbose|" +
  "active|inactive|pending|public|private|internal|external|require|required|optional|postgres|postgresql|sqlite|" +
  "mongodb|database|standard|premium|enterprise|master|latest|stable|secrets?|password";

/**
 * Model ids stand beside keys in `.env` files and turn up in later requests. The families are listed because the shape
 * alone, words and numbers joined by dashes, is also that of a chosen password. One that is missing is merely tracked.
 */
const MODEL_FAMILIES = "gpt|claude|gemini|llama|mistral|qwen|deepseek|text-embedding";

/** Kinds of value that many unrelated files share, though some of them mix letters with digits. */
const COMMON_KINDS = {
  word: SETTING_WORDS,
  barePrefix: "[a-z]{2,10}[-_]",
  date: DATE,
  amount: String.raw`[+-]?\d{1,8}(?:[.,]\d+)?|\d+(?:\.\d+)? ?(?:[kmgt]i?b?|ms|[smhd]|[a-z]{3,12}s)`,
  address: String.raw`\d{1,3}(?:\.\d{1,3}){3}(?:[:/]\d{1,5})?|[a-z][\w.-]{0,60}:\d{2,5}`,
  host: String.raw`(?!.*[a-z\d]{24})\.?(?:[a-z\d-]{1,63}\.){1,8}(?:com|net|org|io|dev|app|ai|co|cloud|internal|local|test)`,
  version: String.raw`(?:[\w@/-]{1,60}[-@:/])?[v^~]?\d{1,4}\.\d{1,4}(?:\.\d{1,4})?(?:[-+][a-z]{1,12}(?:[.-]?\d{1,4}){0,3})?`,
  region: String.raw`(?:[a-z]{2,12}-){1,2}(?:north|south|east|west|central){1,2}-?\d(?:-?[a-z])?`,
  model: String.raw`(?:[a-z-]{1,20}[/.])?(?:${MODEL_FAMILIES})(?:[-.]?\d{1,8}|-[a-z]{1,10}|(?<=\d)[a-z]){1,10}`,
  algorithm: String.raw`(?:(?:aes|argon|cbc|chacha|ecdhe|ecdsa|gcm|hmac|id|oaep|pbkdf|poly|rsa|scram|sha)(?:[-_]?\d{1,4})?[-_]?){2,6}`,
  charset: String.raw`utf8(?:mb\d)?_\w{1,20}`,
  fileName: String.raw`[\w.-]{1,100}\.(?:[jt]sx?|py|json|ya?ml|toml|ini|conf|env|log|txt|md|csv|sql|db|sqlite3?|pem|key|pdf|png|jpe?g|zip|gz)`,
};
const COMMON = new RegExp(`^(?:${Object.values(COMMON_KINDS).join("|")})$`, "i");

const URL_START = /^(?:jdbc:)?[a-z][a-z\d+.-]{1,20}:\/\//i;
const ROOTED_PATH = /^(?:[~.]{0,2}\/|[a-z]:[\\/]|\\\\|\$\{?\w+\}?\/)/i;
const RELATIVE_PATH = /^[\w.@-]+\/(?:[\w.@/-]*\.[a-z]{1,6}|[a-z\d_./-]*)$/;

/** Whether a value may well turn up in work that has nothing to do with the place where it was read. */
export function isOrdinary(value: string): boolean {
  return (value.length <= 128 && COMMON.test(value)) || isUrl(value) || isPath(value);
}

function isUrl(value: string): boolean {
  return URL_START.test(value) && !/\s/.test(value);
}

function isPath(value: string): boolean {
  if (value.length > 1024 || !(ROOTED_PATH.test(value) || RELATIVE_PATH.test(value)) || value.includes("\n")) {
    return false;
  }
  // Base64 has slashes too, but no dots, and it changes case more often than names do.
  const isBase64 = /^[a-z\d+/]+=*$/i.test(value) && (value.match(/[a-z][A-Z\d]|\d[a-zA-Z]|[+=]/g)?.length ?? 0) >= 4;
  return !isBase64;
}
