const TEST_WORD = /(?:^|[^a-z])(?:tests?|testing|testdb|e2e)(?:[^a-z]|$)/i;
const LIVE_WORD = /(?:^|[^a-z])(?:prod|production|live)(?:[^a-z]|$)/i;

/** True for `test`, `shop_test`, `.env.test`, and a path or URL that ends in such a name. */
export function namesTestData(text: string): boolean {
  // The user and the host of a URL do not name its data.
  const [path = ""] = text.replace(/^([\w+:]+:\/\/)[^/]+/, "$1").split("?", 1);
  const name = path.slice(path.lastIndexOf("/") + 1);
  return name.includes(":memory:") || (TEST_WORD.test(name) && !LIVE_WORD.test(text));
}
