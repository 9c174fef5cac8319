import type { Dialect } from "./dialects.js";
import { tokenise } from "./lexer.js";
import { keywords, syntaxAt, type Token } from "./tokens.js";

const CANNOT_END = keywords("from join table , =");
const MAY_FOLLOW_STRING = keywords("where from and or returning");
const CLIENT_COMMAND = /^[ \t]*(?:\\[a-z]|\.[a-z]{2})[^\n;'"]*$/gim;
const DELIMITER_COMMAND = /^[ \t]*delimiter[ \t]+([^\s;]{1,8})/im;

/** The tokens of each statement, as one dialect splits the source. */
export function splitStatements(source: string, dialect: Dialect): Token[][] {
  const statements: Token[][] = [];
  let current: Token[] = [];
  for (const token of tokenise(blankClientCommands(source, dialect), dialect)) {
    if (token.kind !== "symbol" || token.value !== ";") current.push(token);
    else if (current.length > 0) {
      statements.push(current);
      current = [];
    }
  }
  if (current.length > 0) statements.push(current);
  return statements;
}

/** True if the dialect's database would surely refuse the statement. */
export function isMalformed(tokens: readonly Token[], dialect: Dialect): boolean {
  let depth = 0;
  for (const { kind, value } of tokens) {
    if (kind === "invalid" || (kind === "word" && value === "#" && !dialect.postgresStrings)) return true;
    if (kind === "symbol" && value === "(") depth++;
    if (kind === "symbol" && value === ")") depth--;
  }
  return depth !== 0 || /^[-#]/.test(syntaxAt(tokens, 0)) || CANNOT_END.has(syntaxAt(tokens, tokens.length - 1));
}

/** True if a string seems to have been cut at an escaped apostrophe, as `'it\'s'` is without backslash escapes. */
export function cutsString(tokens: readonly Token[]): boolean {
  return tokens.some((token, index) => {
    if (token.kind !== "string" || !token.value.endsWith("\\")) return false;
    const next = tokens[index + 1];
    return next?.kind === "word" && next.start === token.end && !MAY_FOLLOW_STRING.has(next.value);
  });
}

/** Clients act on `\c shop`, `.mode csv` and `DELIMITER //` themselves. Offsets stay as they are. */
function blankClientCommands(source: string, dialect: Dialect): string {
  const asEnd = (text: string): string => ";".padEnd(text.length);
  if (!dialect.mysqlComments) return dialect.optionalSemicolons ? source : source.replace(CLIENT_COMMAND, asEnd);
  const delimiter = DELIMITER_COMMAND.exec(source)?.[1];
  return delimiter ? source.replaceAll(delimiter, asEnd) : source;
}
