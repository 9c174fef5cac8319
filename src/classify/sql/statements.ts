import { setOf } from "../words.js";
import type { Dialect } from "./dialects.js";
import { tokenise } from "./lexer.js";
import { syntaxAt, type Token } from "./tokens.js";

const BEFORE_TABLE = setOf("from join into table exists");
const STARTS_STATEMENT = setOf(
  "select insert create alter drop delete update set while declare with go end exec print begin commit",
);
const MAY_FOLLOW_STRING = setOf("where from and or returning");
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
  if (dialect.mysqlComments && lacksTable(tokens)) return true;
  return depth !== 0 || /^[-#]/.test(syntaxAt(tokens, 0));
}

/** True if a string seems to have been cut at an escaped apostrophe, as `'it\'s'` is without backslash escapes. */
export function cutsString(tokens: readonly Token[]): boolean {
  return tokens.some((token, index) => {
    if (token.kind !== "string" || !token.value.endsWith("\\")) return false;
    const next = tokens[index + 1];
    return next?.kind === "word" && next.start === token.end && !MAY_FOLLOW_STRING.has(next.value);
  });
}

/** What is left of `DROP TABLE #scratch` and the next line, if `#` starts a comment. */
function lacksTable(tokens: readonly Token[]): boolean {
  return tokens.some((_, index) => {
    if (!BEFORE_TABLE.has(syntaxAt(tokens, index))) return false;
    const next = syntaxAt(tokens, index + 1);
    const startsIf = next === "if" && !["exists", "not"].includes(syntaxAt(tokens, index + 2));
    return (
      index + 1 === tokens.length || STARTS_STATEMENT.has(next) || (startsIf && syntaxAt(tokens, index) !== "from")
    );
  });
}

/** Clients act on `\c shop`, `.mode csv` and `DELIMITER //` themselves. Offsets stay as they are. */
function blankClientCommands(source: string, dialect: Dialect): string {
  const asEnd = (text: string): string => ";".padEnd(text.length);
  if (!dialect.mysqlComments) return dialect.optionalSemicolons ? source : source.replace(CLIENT_COMMAND, asEnd);
  const delimiter = DELIMITER_COMMAND.exec(source)?.[1];
  return delimiter ? source.replaceAll(delimiter, asEnd) : source;
}
