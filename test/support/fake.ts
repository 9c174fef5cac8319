import { createHash } from "node:crypto";

const DIGITS = "0123456789";
const UPPER = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const LOWER = UPPER.toLowerCase();

const ALPHABETS: Record<string, string> = {
  alnum: UPPER + LOWER + DIGITS,
  upper: UPPER + DIGITS,
  lower: LOWER + DIGITS,
  letters: UPPER + LOWER,
  digits: DIGITS,
  hex: `${DIGITS}abcdef`,
  base32: `${UPPER}234567`,
  base64: `${UPPER}${LOWER}${DIGITS}+/`,
  base64url: `${UPPER}${LOWER}${DIGITS}-_`,
};

const SLOT = new RegExp(`\\{(${Object.keys(ALPHABETS).join("|")}):(\\d+)\\}`, "g");

/** Fills `{alnum:36}` and the like with random characters. The same template and seed give the same text. */
export function expand(template: string, seed = 0): string {
  return template.replace(SLOT, (_slot, name: string, length: string, offset: number) => {
    const alphabet = ALPHABETS[name];
    const bytes = createHash("shake256", { outputLength: Number(length) })
      .update(`${seed} ${offset} ${template}`)
      .digest();
    return Array.from(bytes, (byte) => alphabet[byte % alphabet.length]).join("");
  });
}
