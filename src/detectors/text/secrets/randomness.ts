import { codeAt, isAlphanumeric, isDigit, isLetter } from "../chars.js";

const MIN_LENGTH = 16;
const MIN_ODD_PAIRS = 7;
const SEPARATORS = new Set(Buffer.from("-_./ "));

// For each of a to z, the letters that commonly follow it. Together they make 93% of the pairs in technical English.
const FOLLOWERS = (
  "bcdgiklmnprstuvy aeilorsu aehiklortu adeiorsu abcdefglmnpqrstvwxy aefilou aehilnoru aeiort abcdefglmnoprstvz s " +
  "eis adeilostuy abeimops acdefgiknostuv abcdgiklmnoprstuvw aeiloprstu u acdegiklmnorstuvy acehiopstuy " +
  "acehilorstuy abcegilmnprst aei aeio ept np e"
).split(" ");

/**
 * Whether a machine rather than a person made the value up. Entropy cannot tell at these lengths, since a few words
 * score as high as a key. What tells is how many neighbouring characters could not stand together in a word.
 */
export function looksRandom(value: string): boolean {
  if (value.length < MIN_LENGTH) return false;
  if (/^[\da-f]+$/i.test(value)) return /\d/.test(value) && /\D/.test(value);
  const { odd, natural } = countPairs(value);
  return odd >= MIN_ODD_PAIRS && odd > natural;
}

/** Like `looksRandom`, by letters and digits alone. Signs make patterns and code look random too. */
export function looksGenerated(value: string): boolean {
  const callee = /^[A-Za-z_.]{3,60}(?=[([])/.exec(value)?.[0];
  return (callee === undefined || isUnlikeWords(callee)) && looksRandom(value.replace(/[^A-Za-z\d]/g, " "));
}

/** A weaker test, for a part of a value that is too short for `looksRandom`. */
export function isUnlikeWords(part: string): boolean {
  const { odd, natural } = countPairs(part);
  return part.length >= 8 && odd >= 4 && odd >= natural - 1;
}

function countPairs(value: string): { odd: number; natural: number } {
  let odd = 0;
  let natural = 0;
  for (let at = 1; at < value.length; at++) {
    const first = codeAt(value, at - 1);
    const second = codeAt(value, at);
    if (isSeparator(first) || isSeparator(second) || (isDigit(first) && isDigit(second))) continue;
    if (isNaturalPair(first, second)) natural++;
    else odd++;
  }
  return { odd, natural };
}

/** Whether the value mostly counts up or repeats itself, like `abcdef123456` or `aaaabbbb`. */
export function isCounting(value: string): boolean {
  let steps = 0;
  for (let at = 1; at < value.length; at++) {
    const step = (codeAt(value, at) | 32) - (codeAt(value, at - 1) | 32);
    if (step === 0 || step === 1) steps++;
  }
  return steps >= (value.length - 1) * 0.7;
}

function isSeparator(code: number): boolean {
  return code > 127 || (!isAlphanumeric(code) && SEPARATORS.has(code));
}

function isNaturalPair(first: number, second: number): boolean {
  if (!isLetter(first) || !isLetter(second) || (first >= 97 && second < 97)) return false;
  return (FOLLOWERS[(first | 32) - 97] as string).includes(String.fromCharCode(second | 32));
}
