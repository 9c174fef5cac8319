/** `text.charCodeAt` looks the method up anew, at three times the cost, once it has met several kinds of string. */
export function codeAt(text: string, index: number): number {
  return String.prototype.charCodeAt.call(text, index);
}

/** Runs a sticky pattern at one position. */
export function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

/** Where a sticky pattern's match at one position ends, or -1. It builds no match, so it is the cheaper of the two. */
export function endOf(pattern: RegExp, text: string, index: number): number {
  pattern.lastIndex = index;
  return pattern.test(text) ? pattern.lastIndex : -1;
}

export function isDigit(code: number): boolean {
  return code >= 48 && code <= 57;
}

export function isLetter(code: number): boolean {
  return (code | 32) >= 97 && (code | 32) <= 122;
}

export function isAlphanumeric(code: number): boolean {
  return isLetter(code) || isDigit(code);
}

/** Whether the character is the letter of `\n`, `\r` or `\t`. Results are often JSON inside a string. */
export function isEscapedSpace(text: string, index: number): boolean {
  return index > 0 && codeAt(text, index - 1) === 92 && "nrt".includes(text[index] ?? "-");
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal output puts colour codes right before words
const AFTER_ESCAPE = /(?<=\\u[\da-fA-F]{4}|(?:\x1b|\\u001[bB])\[[\d;]{0,20}m)/y;

/** Whether no letter or digit comes before, other than the last one of an escape or a colour code. */
export function startsWord(text: string, index: number): boolean {
  const before = index === 0 ? 0 : codeAt(text, index - 1);
  if (!isAlphanumeric(before) || isEscapedSpace(text, index - 1)) return true;
  const couldEndEscape = before === 109 || (index > 5 && codeAt(text, index - 6) === 92);
  return couldEndEscape && endOf(AFTER_ESCAPE, text, index) !== -1;
}

/** `dbAPIKey2`, `DB_API_KEY_2` and `db api-key 2` all give `db`, `api`, `key` and `2`. */
export function splitWords(name: string): string[] {
  return name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g)?.map((word) => word.toLowerCase()) ?? [];
}
