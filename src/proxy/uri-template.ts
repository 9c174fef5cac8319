/** What an expression can expand to, by its operator (RFC 6570, section 3.2). Any variable may be left undefined. */
const EXPANSIONS: Readonly<Record<string, string>> = {
  "+": ".*",
  "#": "(?:#.*)?",
  ".": "(?:\\.[^/]*)?",
  ";": "(?:;[^/]*)?",
  "?": "(?:\\?.*)?",
  "&": "(?:[?&].*)?",
};

/**
 * Whether a URI can come from a template. It only chooses a server, which then parses the URI itself.
 * The SDK's matcher wants every query parameter, and takes no slash in `{/path*}`. This one may backtrack too.
 */
export function matchesTemplate(uri: string, template: string): boolean {
  const parts = template.split(/\{([^{}]*)\}/);
  const source = parts.map((part, index) => (index % 2 === 1 ? patternOf(part) : part.replace(/\W/g, "\\$&")));
  return new RegExp(`^${source.join("")}$`, "s").test(uri);
}

function patternOf(expression: string): string {
  const operator = expression.charAt(0);
  const isExploded = expression.includes("*");
  if (operator === "/") return isExploded ? "(?:/.*)?" : `(?:/[^/]*){0,${expression.split(",").length}}`;
  // Servers use `{path*}` for the rest of a path, though the RFC would escape its slashes.
  return EXPANSIONS[operator] ?? (isExploded ? ".*" : "[^/]*");
}
