import { codeAt } from "./chars.js";

/** Folding gives the ASCII capital, digit or sign that a reader takes a character for, or one of these. */
export const INVISIBLE = 1;
export const SPACE = 32;
const FOREIGN = 94; // `^`, which no rule looks for

/** The fold of each code point met so far, and 0 for the rest. It fills on demand, so start-up pays nothing. */
const FOLDED = new Uint8Array(0x20000);

// Unicode normalisation leaves these alone: Cyrillic, Greek and Armenian twins, small capitals and typographic signs.
const LOOK_ALIKES = Object.entries({
  A: "АаΑαɑᴀ",
  B: "ВвЬьΒβʙ",
  C: "Ссᴄ",
  D: "ԁᴅđĐ",
  E: "ЕеΕεᴇ",
  F: "Ϝꜰ",
  G: "Ԍɡɢց",
  H: "НнҺһΗʜհ",
  I: "ІіӀΙιıɩɪ",
  J: "Јјϳȷᴊ",
  K: "КкΚκᴋ",
  L: "ӏʟłŁ",
  M: "МмΜᴍ",
  N: "пΝηɴո",
  O: "ОоΟοσօՕᴏøØ",
  P: "РрΡρᴘ",
  Q: "Ԛԛզ",
  R: "гʀ",
  S: "ЅѕՏꜱςΣ",
  T: "ТтΤτᴛ",
  U: "υսՍᴜ",
  V: "Ѵѵνᴠ",
  W: "Ԝԝωᴡ",
  X: "ХхΧχ",
  Y: "УуҮүΥγʏ",
  Z: "Ζᴢ",
  "'": "‘’ʼ",
  '"': "“”",
  "-": "‐‑‒–—−",
});

/** The fold of the character that starts at `index`. The second half of a surrogate pair is invisible. */
export function foldAt(text: string, index: number): number {
  return FOLDED[codeAt(text, index)] || foldPoint(text.codePointAt(index) as number);
}

function foldPoint(point: number): number {
  // A first surrogate means nothing alone, and its place in the table must stay empty for the pairs that it starts.
  if (point >> 10 === 0x36) return INVISIBLE;
  if (point >= FOLDED.length) return point >= 0xe0000 && point < 0xe1000 ? INVISIBLE : FOREIGN;
  FOLDED[point] ||= spell(point).charCodeAt(0) || INVISIBLE;
  return FOLDED[point];
}

/** The folded letters of a character: none if it is invisible, and several if it is a ligature. */
export function spell(point: number): string {
  const char = String.fromCodePoint(point);
  if (point >= SPACE && point < 127) return char.toUpperCase();
  if (/[\s\x85\u2800]/.test(char) && char !== "\ufeff") return " ";
  if (/[\p{Default_Ignorable_Code_Point}\p{Mark}\p{Control}\p{Surrogate}]/u.test(char)) return "";
  const plain = char.normalize("NFKD").replace(/\p{Mark}/gu, "");
  if (/^[ -~]+$/.test(plain)) return plain.toUpperCase();
  return LOOK_ALIKES.find(([, twins]) => twins.includes(plain))?.[0] ?? String.fromCharCode(FOREIGN);
}
