import type { Dialect } from "./dialects.js";
import type { Token } from "./tokens.js";

const WORD = /(?:##?|[a-zA-Z_@\u00a1-\uffff])[\w$@\u00a1-\uffff]*/y;
const NUMBER = /0x[\da-f]+|\d+(?:\.\d*)?(?:e[+-]?\d+)?/iy;
const PARAMETER = /\?|\$\d+|(?<!:):\w+|%s|%\(\w+\)s|\$\{?\w+\}?/y;
const SYMBOL = /<=>|[<>!=]=|<>|\|\||&&|::|./sy;
const DOLLAR_QUOTE = /\$(?:[a-z_\u0080-\uffff][\w\u0080-\uffff]*)?\$/iy;
const SPACE = /\s+/y;
const REST_OF_LINE = /[^\r\n]*/y;
const MYSQL_REST_OF_LINE = /[^\n]*/y;
const RUNNING_COMMENT = /\/\*M?!\d*|\*\/(?!\*)/y;
const COMMENT_EDGE = /\/\*|\*\//g;
/** PostgreSQL's `#>`, `#>>` and `#-`, which nobody writes to start a comment. */
const JSON_OPERATOR = /#(?:>>?|-) ?(?:'\{|\$\d|array\b)/iy;
const CLOSERS: Readonly<Record<string, string>> = { "[": "]", "(": ")", "{": "}", "<": ">" };

/** Splits SQL into tokens as one dialect would, leaving comments out. */
export function tokenise(source: string, dialect: Dialect): Token[] {
  const tokens: Token[] = [];
  for (let at = 0; at < source.length; ) {
    const skipped = skipBlank(source, at, dialect);
    if (skipped > at) {
      at = skipped;
      continue;
    }
    const token = readQuoted(source, at, dialect) ?? readBare(source, at);
    tokens.push(token);
    at = token.end;
  }
  return tokens;
}

function skipBlank(source: string, at: number, dialect: Dialect): number {
  const char = source.charAt(at);
  if (char === " ") return at + 1;
  if (char < " " || char > "~") return endOf(SPACE, source, at);
  if (dialect.mysqlComments) {
    const dashes = char === "-" && source[at + 1] === "-" && source.charAt(at + 2) <= " ";
    const hash = char === "#" && endOf(JSON_OPERATOR, source, at) === at;
    if (dashes || hash) return endOf(MYSQL_REST_OF_LINE, source, at);
    const end = char === "/" || char === "*" ? endOf(RUNNING_COMMENT, source, at) : at;
    if (end > at) return end;
  } else if (char === "-" && source[at + 1] === "-") {
    return endOf(REST_OF_LINE, source, at);
  }
  return char === "/" && source[at + 1] === "*" ? endOfComment(source, at, dialect) : at;
}

function endOfComment(source: string, at: number, dialect: Dialect): number {
  if (!dialect.nestedComments) {
    const close = source.indexOf("*/", at + 2);
    return close < 0 ? source.length : close + 2;
  }
  COMMENT_EDGE.lastIndex = at + 2;
  for (let depth = 1; depth > 0; ) {
    const edge = COMMENT_EDGE.exec(source);
    if (!edge) return source.length;
    depth += edge[0] === "/*" ? 1 : -1;
  }
  return COMMENT_EDGE.lastIndex;
}

function readQuoted(source: string, at: number, dialect: Dialect): Token | undefined {
  const char = source[at];
  if (char === "'") return readEscaped("string", source, at, at + 1, "'", dialect.backslashEscapes);
  if (char === '"') return readEscaped("name", source, at, at + 1, '"', dialect.backslashEscapes);
  if (char === "`" && dialect.backtickNames) return readEscaped("name", source, at, at + 1, "`");
  if (char === "[" && dialect.bracketNames) return readEscaped("name", source, at, at + 1, "]");
  if (char === "$") return readDollarQuoted(source, at, dialect);
  if (source[at + 1] !== "'") return undefined;
  const prefix = char?.toLowerCase();
  if (prefix === "n") return readEscaped("string", source, at, at + 2, "'", dialect.backslashEscapes);
  if (prefix === "e" && dialect.postgresStrings) return readEscaped("string", source, at, at + 2, "'", true);
  if (prefix !== "q" || !dialect.oracleStrings) return undefined;
  const opener = source.charAt(at + 2);
  return readRaw(source, at, at + 3, `${CLOSERS[opener] ?? opener}'`);
}

function readEscaped(
  kind: "string" | "name",
  source: string,
  start: number,
  inside: number,
  quote: string,
  backslashEscapes = false,
): Token {
  for (let at = inside; at < source.length; at++) {
    const char = source[at];
    if ((char === "\\" && backslashEscapes) || (char === quote && source[at + 1] === quote)) at++;
    else if (char === quote) {
      const value = source.slice(inside, at).replaceAll(quote + quote, quote);
      return { kind, value: kind === "name" ? value.toLowerCase() : value, start, end: at + 1 };
    }
  }
  return invalid(start, source.length);
}

function readDollarQuoted(source: string, at: number, dialect: Dialect): Token | undefined {
  const inside = endOf(DOLLAR_QUOTE, source, at);
  if (inside === at) return undefined;
  return dialect.postgresStrings ? readRaw(source, at, inside, source.slice(at, inside)) : invalid(at, inside);
}

function readRaw(source: string, start: number, inside: number, closer: string): Token {
  const close = source.indexOf(closer, inside);
  if (close < 0) return invalid(start, source.length);
  return { kind: "string", value: source.slice(inside, close), start, end: close + closer.length };
}

function readBare(source: string, start: number): Token {
  const char = source.charAt(start);
  if (char === "\\" || char === "`") return invalid(start, start + 1);
  return (
    readMatch("word", WORD, source, start) ??
    readMatch("number", NUMBER, source, start) ??
    readMatch("parameter", PARAMETER, source, start) ??
    readMatch("symbol", SYMBOL, source, start) ??
    invalid(start, start + 1)
  );
}

function readMatch(kind: Token["kind"], pattern: RegExp, source: string, start: number): Token | undefined {
  const end = endOf(pattern, source, start);
  return end > start ? { kind, value: source.slice(start, end).toLowerCase(), start, end } : undefined;
}

function invalid(start: number, end: number): Token {
  return { kind: "invalid", value: "", start, end };
}

function endOf(sticky: RegExp, source: string, at: number): number {
  sticky.lastIndex = at;
  return sticky.test(source) ? sticky.lastIndex : at;
}
