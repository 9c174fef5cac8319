import { looksGenerated, looksRandom } from "./randomness.js";

export const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** Values that stand for a secret, or point to one, without being one. */
const NOT_LITERAL = [
  // Blanks to fill in, and names of variables
  /^[<[{(].*[>\]})]$|^<|\[REDACTED/,
  /^_{0,2}[A-Z][A-Z\d]{0,15}(?:_[A-Z\d]{1,15}){1,12}_{0,2}$/,
  // Addresses, and references into secret stores
  /^[a-z][a-z\d+]{1,20}:\/\/|^(?:arn|env|file|vault|ssm|secret|secrets|ref|urn|data):/i,
  /^[\w.+-]{1,64}@[a-z\d-]{1,63}\.[a-z.]{2,40}$/,
  // Paths
  /^(?:~|\.{1,2})[\\/]|^\/(?:[a-z]{2,12}|Users|Volumes|Library)(?:\/|$)|^[A-Za-z]:[\\/]/,
  /\.(?:pem|key|crt|p12|pfx|jks|json|ya?ml|txt|env|[cm]?[jt]sx?|py|md|html?)$/,
  // Hashes and sealed values
  /^\$(?:2[abxy]?|[156y]|apr1|argon2\w{1,2}|scrypt|pbkdf2[\w-]{0,10})\$|^(?:sha\d{1,3}|md5|pbkdf2\w{0,10}|scrypt)[-:$]/i,
  /^ENC[[(]|^\{[A-Za-z\d]{3,10}\}|^SCRAM-SHA-/,
  // UUIDs, blockchain addresses, dates and versions
  UUID,
  /^0x[\da-f]{40}$/i,
  /^\d{4}-\d\d-\d\d(?:$|T)|^[~^<>=v]{0,2}\d{1,4}\.[\dx]{1,4}(?:$|[.-])/,
];

/** These do too, but a generated password may hold the same signs by chance. */
const CODE_LIKE = [
  // Variables and templates
  /\$[{(]|\{\{|[#%]\{|<%|%\(\w{1,40}\)|^\${1,2}[A-Za-z_][\w:.]*$|^%\w+%$|^%[sdv]$|^[:@?][a-z_]+$|\{\w{0,40}\}/,
  // Code that fetches the value
  /^[A-Za-z_][\w.]{0,60}[([][A-Za-z_.]{0,40}$|^(?:process|os|import|settings|config|self|this|env|var|local|secrets)\./,
  // Regular expressions
  /^\^|\][*+{]|\(\?|\\[dswb]|\.[*+]/,
];

/** Whether a labelled value could be the credential itself. */
export function isLiteral(value: string): boolean {
  if (NOT_LITERAL.some((pattern) => pattern.test(value))) return false;
  if (CODE_LIKE.some((pattern) => pattern.test(value)) && !looksGenerated(value)) return false;
  const isRelativePath = value.includes("/") && /^[\w./-]+$/.test(value);
  return !isRelativePath || looksRandom(value);
}
