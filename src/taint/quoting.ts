/** How deep in quotes a position stands, and whether they are JSON's. */
export interface Quoting {
  /** By the nearest double quote before it on its line: 0 for none, 1 for a plain one, 2 for an escaped one. */
  readonly depth: number;
  readonly inJson: boolean;
}

const LOOK_BACK = 1024;

export function readsAsJson(text: string): boolean {
  return /^\s*(?:\[\s*)*[{[]\s*"/.test(text.slice(0, 256));
}

export function quotingAt(text: string, position: number): Quoting {
  const before = text.slice(Math.max(0, position - LOOK_BACK), position);
  const inJson = readsAsJson(text);
  const quote = before.lastIndexOf('"');
  if (quote <= before.lastIndexOf("\n")) return { depth: inJson ? 1 : 0, inJson };
  return { depth: before[quote - 1] === "\\" ? 2 : 1, inJson };
}

/**
 * Spells a secret for the place where it goes. A server may print a page inside JSON and take it back as plain text,
 * or the other way round; a key's line breaks must then gain or lose their backslashes.
 */
export function respell(secret: string, from: Quoting, to: Quoting): string {
  if (from.inJson && to.depth < from.depth) return unescapeJson(secret);
  if (to.inJson && !from.inJson && to.depth > from.depth) return JSON.stringify(secret).slice(1, -1);
  return secret;
}

export function unescapeJson(text: string): string {
  return text.replace(/\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/g, (sequence) => JSON.parse(`"${sequence}"`));
}
