/** No real name is longer, and an agent chooses the keys. */
const MAX_NAME_LENGTH = 128;

/** Splits `targetURL`, `file_location` or `get-page` into lower-case words. */
export function wordsOf(name: string): string[] {
  const words = name.slice(-MAX_NAME_LENGTH).match(/[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+/g) ?? [];
  return words.map((word) => word.toLowerCase());
}
