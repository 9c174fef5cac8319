import { setOf } from "../../classify/words.js";

/** By first digits and length: Visa, Mastercard, American Express, Discover and UnionPay, JCB, Diners Club. */
const ISSUED =
  /^(?:4\d{15}|(?:5[1-5]\d\d|222[1-9]|22[3-9]\d|2[3-6]\d\d|27[01]\d|2720)\d{12}|3[47]\d{13}|(?:6011|64[4-9]\d|6[25]\d\d)\d{12}|35(?:2[89]|[3-8]\d)\d{12}|3(?:0[0-5]|[68]\d)\d{11})$/;

/** Most of the numbers that payment services publish for tests repeat themselves. The rest are listed. */
const REPEATING = /^400000|(\d)\1{5}|(\d{2,3})\2{3}/;
const TEST_NUMBERS = setOf(`4000056655665556 4012000033330026 4012000077777777 4005519200000004 4009348888881881
  2223003122003222 2223000048400011 378282246310005 371449635398431 378734493671000
  6011000990139424 3530111333300000 3566002020360505 30569309025904 38520000023237
  36227206271667`);

/** Whether these digits could be a real payment card's. */
export function isCardNumber(digits: string): boolean {
  if (!ISSUED.test(digits) || !passesLuhn(digits)) return false;
  return !REPEATING.test(digits) && !TEST_NUMBERS.has(digits) && !isNearPowerOfTwo(Number(digits));
}

/** A card is written in one piece, or in the groups that are printed on it. */
export function cardSpellings(digits: string): string[] {
  const groups = digits.length === 16 ? digits.match(/.{4}/g) : /^(.{4})(.{6})(.+)$/.exec(digits)?.slice(1);
  return [" ", "-"].map((separator) => groups?.join(separator) ?? digits);
}

function passesLuhn(digits: string): boolean {
  const sum = [...digits].reverse().reduce((total, digit, index) => {
    const weighted = Number(digit) * (index % 2 === 1 ? 2 : 1);
    return total + (weighted > 9 ? weighted - 9 : weighted);
  }, 0);
  return sum % 10 === 0;
}

/** Such limits stand in source code, and 2 ** 52 starts as a Visa card does. */
function isNearPowerOfTwo(number: number): boolean {
  return Math.abs(number - 2 ** Math.round(Math.log2(number))) <= 1;
}
