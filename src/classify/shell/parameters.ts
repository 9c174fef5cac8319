import type { WordPart } from "unbash";
import { rooted } from "./folder.js";
import { type Data, type Scope, spend, UNKNOWN, withinBudget } from "./scope.js";
import { choicesOf } from "./variables.js";

type ParameterExpansion = Extract<WordPart, { type: "ParameterExpansion" }>;

/** What `#` takes off the start and `%` off the end: plain text, with or without all that lies beyond it. */
const PREFIX = /^(?<beyond>\*?)(?<fixed>[^*?[$`]+)$/;
const SUFFIX = /^(?<fixed>[^*?[$`]+)(?<beyond>\*?)$/;

export function variable(name: string, scope: Scope): Data {
  return resolve(lookUp(name, scope) ?? (name === "IFS" ? { text: " " } : UNKNOWN), scope);
}

export function lookUp(name: string, scope: Scope): Data | undefined {
  const { state, parameters, shell } = scope;
  if (name === "@" && !spend(scope, parameters.length)) return undefined;
  if (name === "OLDPWD" && shell.previous) return { text: rooted("$PWD", shell.previous.folder), isGuess: true };
  const parameter = name === "@" ? choicesOf(parameters) : parameters[Number(name) - 1];
  return parameter ?? state.variables.get(name);
}

export function resolve(value: Data, scope: Scope): Data {
  const { text, download, files } = withinBudget(value, scope);
  return {
    text,
    download,
    files,
    resolved: text !== undefined,
    isGuess: text !== undefined && isInDoubt(value, scope),
  };
}

export function isInDoubt({ isGuess, setIn }: Data, { interpreter }: Scope): boolean {
  return isGuess || (setIn !== undefined && setIn !== interpreter);
}

/** The value of an expansion with an operator, if the script tells it. */
export function operatedValue(
  { parameter, operation, prefix, index }: ParameterExpansion,
  scope: Scope,
): Data | undefined {
  if (prefix || index) return undefined;
  if (operation?.type === "Default") return ifSet(variable(parameter, scope), operation.operator);
  if (operation?.type === "Remove")
    return trimmed(variable(parameter, scope), operation.operator, operation.operand.value);
  return undefined;
}

/** `${OUT:?}` and `${OUT:-dist}` are the variable's value, if it has one. */
function ifSet(value: Data, operator: string): Data | undefined {
  if (operator.endsWith("+") || !value.text) return undefined;
  // What is unresolved in it may come to nothing. With `?` the script then ends, but a default takes its place.
  return operator === ":?" || !/[$`]/.test(value.text) ? value : undefined;
}

/** For `${file%/*}` and its kin. Quotes in the pattern are not heeded, so the value is a guess. */
function trimmed({ text, ...value }: Data, operator: string, pattern: string): Data | undefined {
  const isPrefix = operator.startsWith("#");
  const { fixed, beyond } = (isPrefix ? PREFIX : SUFFIX).exec(pattern)?.groups ?? {};
  if (!text || !fixed || /[$`]/.test(text)) return undefined;
  const isFirst = beyond ? operator === "#" || operator === "%%" : isPrefix;
  const at = isFirst ? text.indexOf(fixed) : text.lastIndexOf(fixed);
  const [before, after] = [text.slice(0, at), text.slice(at + fixed.length)];
  const [taken, kept] = isPrefix ? [before, after] : [after, before];
  return { ...value, text: at >= 0 && (beyond || taken === "") ? kept : text, isGuess: true };
}
