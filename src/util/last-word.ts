const WORD_BREAK = /[\s"',]/;

/** For a text that was cut short. Its last word may be the start of a secret, which nothing would recognise. */
export function withoutLastWord(text: string): string {
  let end = text.length;
  while (end > 0 && !WORD_BREAK.test(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}
