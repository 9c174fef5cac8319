import { setOf } from "../words.js";
import { nestingAt, syntaxAt, type Token } from "./tokens.js";

const MAX_DEPTH = 64;

const OR = setOf("or");
const AND = setOf("and &&");
const COMPARISONS = setOf("= == <=> is like ilike <= >= <> != < >");
const REFLEXIVE = setOf("= == <=> is like ilike <= >=");
const CONSTANT_WORDS = setOf("true false null not is in like between and or exists select boolean");
const AFTER_OPERAND = setOf("or and ) union order group limit having returning");
const MAX_TAUTOLOGY_TOKENS = 12;

export function isTooDeep(condition: readonly Token[]): boolean {
  let depth = 0;
  return condition.some((_, index) => {
    depth += nestingAt(condition, index);
    return depth > MAX_DEPTH;
  });
}

export function isAlwaysTrue(condition: readonly Token[]): boolean {
  return evaluate(condition) === true;
}

/** Looks for a short, always-true operand after any `OR` in a statement. */
export function hasTautology(tokens: readonly Token[]): boolean {
  return tokens.some((token, index) => {
    if (token.kind !== "word" || token.value !== "or") return false;
    const following = tokens.slice(index + 1, index + 1 + MAX_TAUTOLOGY_TOKENS);
    let depth = 0;
    const end = following.findIndex((_, at) => {
      if (depth === 0 && AFTER_OPERAND.has(syntaxAt(following, at))) return true;
      depth += nestingAt(following, at);
      return false;
    });
    if (end < 0 && following.length === MAX_TAUTOLOGY_TOKENS) return false;
    return isAlwaysTrue(end < 0 ? following : following.slice(0, end));
  });
}

/** True or false if the condition is the same for every row, and undefined if it depends on the row. */
function evaluate(tokens: readonly Token[]): boolean | undefined {
  const alternatives = split(tokens, OR);
  if (alternatives.length > 1) return coversNull(alternatives) || combine(alternatives, true);
  const requirements = split(tokens, AND);
  if (requirements.length > 1) return combine(requirements, false);
  let negations = 0;
  while (syntaxAt(tokens, negations) === "not") negations++;
  const operand = tokens.slice(negations);
  const value = isParenthesised(operand) ? evaluate(operand.slice(1, -1)) : evaluateTest(operand);
  return value === undefined || negations % 2 === 0 ? value : !value;
}

/** `decisive` is the value that settles the whole: true for `OR`, false for `AND`. */
function combine(operands: readonly Token[][], decisive: boolean): boolean | undefined {
  const values = operands.map(evaluate);
  if (values.includes(decisive)) return decisive;
  return values.includes(undefined) ? undefined : !decisive;
}

function split(tokens: readonly Token[], separators: ReadonlySet<string>): Token[][] {
  const parts: Token[][] = [];
  let start = 0;
  let depth = 0;
  let inBetween = false;
  for (let index = 0; index < tokens.length; index++) {
    depth += nestingAt(tokens, index);
    if (depth !== 0) continue;
    const syntax = syntaxAt(tokens, index);
    if (syntax === "between") inBetween = true;
    else if (syntax === "and" && inBetween) inBetween = false;
    else if (separators.has(syntax)) {
      parts.push(tokens.slice(start, index));
      start = index + 1;
    }
  }
  parts.push(tokens.slice(start));
  return parts;
}

function isParenthesised(tokens: readonly Token[]): boolean {
  if (syntaxAt(tokens, 0) !== "(") return false;
  let depth = 0;
  for (let index = 0; index < tokens.length; index++) {
    depth += nestingAt(tokens, index);
    if (depth === 0) return index === tokens.length - 1;
  }
  return false;
}

/** `x IS NULL OR x IS NOT NULL`. */
function coversNull(alternatives: readonly Token[][]): boolean {
  const tests = new Set(alternatives.filter((tokens) => syntaxAt(tokens, tokens.length - 1) === "null").map(spell));
  return [...tests].some((test) => test.endsWith(" is null") && tests.has(`${test.slice(0, -4)}not null`));
}

function evaluateTest(tokens: readonly Token[]): boolean | undefined {
  const [first] = tokens;
  if (!first) return undefined;
  if (tokens.length === 1 && isConstant(first)) return !["false", "null"].includes(first.value) && +first.value !== 0;
  const at = tokens.findIndex((_, index) => COMPARISONS.has(syntaxAt(tokens, index)));
  const compared = at > 0 ? compare(tokens.slice(0, at), syntaxAt(tokens, at), tokens.slice(at + 1)) : undefined;
  // A test that names no column treats all rows alike. Unless it is plainly false, assume the worst.
  return compared ?? (tokens.every(isConstant) || undefined);
}

function compare(left: readonly Token[], operator: string, right: readonly Token[]): boolean | undefined {
  const [a] = left;
  const [b] = right;
  if (!a || !b || left.some((token) => token.kind === "parameter")) return undefined;
  if (left.length === right.length && left.every((token, index) => isSame(token, right[index]))) {
    return REFLEXIVE.has(operator);
  }
  if (right.length > 1) return undefined;
  if (operator.endsWith("like")) {
    return (b.kind === "string" && /^%+$/.test(b.value) && syntaxAt(left, left.length - 1) !== "not") || undefined;
  }
  if (left.length > 1 || a.kind !== b.kind) return undefined;
  if (a.kind === "number") return compareValues(Number(a.value), operator, Number(b.value));
  // Many collations ignore letter case and trailing spaces, so only strings that differ in more are unequal.
  const differ = a.kind === "string" && a.value.trim().toLowerCase() !== b.value.trim().toLowerCase();
  return differ && operator === "=" ? false : undefined;
}

function compareValues(a: number, operator: string, b: number): boolean {
  if (a === b) return REFLEXIVE.has(operator);
  return operator === "!=" || (operator !== "<=>" && operator.includes(a < b ? "<" : ">"));
}

function isSame(a: Token, b: Token | undefined): boolean {
  return a.value === b?.value && (a.kind === "string") === (b.kind === "string");
}

function isConstant({ kind, value }: Token): boolean {
  return kind === "word" ? CONSTANT_WORDS.has(value) : kind === "string" || kind === "number" || kind === "symbol";
}

function spell(tokens: readonly Token[]): string {
  return tokens.map((token) => token.value).join(" ");
}
