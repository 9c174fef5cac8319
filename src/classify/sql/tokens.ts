import { setOf } from "../words.js";

export interface Token {
  /** A `name` is quoted and a `word` is not. An `invalid` token is a syntax error in the dialect that was tried. */
  readonly kind: "word" | "name" | "string" | "number" | "parameter" | "symbol" | "invalid";
  /** Words and names are in lower case. Names and strings have lost their outer quotes. */
  readonly value: string;
  readonly start: number;
  readonly end: number;
}

const BEFORE_OPERAND = setOf(`from join update table set where and or not when then else between like
  ( , . = <> != < > <= >= + - * / ||`);

/** The keyword or symbol at a position, or nothing if a string or a quoted name stands there. */
export function syntaxAt(tokens: readonly Token[], index: number): string {
  const token = tokens[index];
  return token?.kind === "word" || token?.kind === "symbol" ? token.value : "";
}

export function isName(token: Token | undefined): token is Token {
  return token?.kind === "word" || token?.kind === "name";
}

/** How far the token at a position moves into, or out of, parentheses and `CASE` expressions. */
export function nestingAt(tokens: readonly Token[], index: number): number {
  const syntax = syntaxAt(tokens, index);
  if (syntax === "(" || (syntax === "case" && syntaxAt(tokens, index - 1) !== ".")) return 1;
  return syntax === ")" || (syntax === "end" && !isOperand(tokens, index)) ? -1 : 0;
}

/** True where a table, a column or a function must stand, so that a word such as `commit` or `end` is no keyword. */
export function isOperand(tokens: readonly Token[], index: number): boolean {
  return BEFORE_OPERAND.has(syntaxAt(tokens, index - 1));
}
