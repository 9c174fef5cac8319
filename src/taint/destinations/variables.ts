const REFERENCE = /\$(?:([A-Za-z_]\w*)|\{([A-Za-z_]\w*)\})/g;

/** Each `$NAME` or `${NAME}` in a text: as it is spelt, and its name. */
export function referencesIn(text: string): [spelling: string, name: string][] {
  return Array.from(text.matchAll(REFERENCE), ([spelling, bare, braced = ""]) => [spelling, bare ?? braced]);
}

export function variablesIn(text: string): string[] {
  return referencesIn(text).map(([, name]) => name);
}
