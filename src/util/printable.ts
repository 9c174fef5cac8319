const PLAIN_ASCII = /^[ -~]*$/;
const SHORT_ESCAPES: Readonly<Record<string, string>> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** Makes foreign text safe to print on one line. The escapes are JSON's, so JSON text keeps its meaning. */
export function printable(text: string): string {
  if (PLAIN_ASCII.test(text)) return text;
  // Controls, invisible formatting (bidi among it), line separators and halves of surrogate pairs.
  // The two joiners stay, because Persian, Indic scripts and emoji are spelt with them.
  return text.replace(/(?![\u200c\u200d])[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu, escapeCharacter);
}

/** The same for a line of JSON, in which a raw tab or carriage return can only be spacing. */
export function printableJson(json: string): string {
  return PLAIN_ASCII.test(json) ? json : printable(json.replace(/[\t\r]/g, " "));
}

function escapeCharacter(character: string): string {
  const units = character.split("").map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return SHORT_ESCAPES[character] ?? units.join("");
}
