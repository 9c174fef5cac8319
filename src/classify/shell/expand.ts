import type { Word as BashWord, HereDocBody, SyntaxNode, WordPart } from "unbash";
import { BRACE_LIST, expandBraceLists } from "../braces.js";
import { type Data, joinFiles, literal, type Scope, spend, UNKNOWN, type Word, withinBudget } from "./scope.js";
import { hasWindowsPath } from "./windows.js";

/** Runs the commands inside a word. */
export interface Runner {
  walk(node: SyntaxNode, scope: Scope): Data;
}

type ParameterExpansion = Extract<WordPart, { type: "ParameterExpansion" }>;

const PLAIN = /^[\w./=:@%+,~*-]*$/;
const VARIABLE = /\$(?:(\w+)|\{(\w+)\})/g;

/** The words that one argument becomes, as far as the script itself tells. */
export function expandArgument(source: BashWord, scope: Scope, runner: Runner): Word[] {
  if (PLAIN.test(source.text)) return [literal(source.text)];
  const word = expandWord(source, scope, runner);
  const parts = source.parts ?? [];
  if (parts.some(({ type }) => type === "BraceExpansion")) {
    const texts = expandBraceLists(word.text, BRACE_LIST, (characters) => spend(scope, characters));
    return word.resolved ? asFields(word, texts) : texts.map(literal);
  }
  // An unresolved substitution keeps its source text, whose spaces separate nothing.
  if (word.resolved && !/\$\(|`/.test(word.text) && parts.every(({ type }) => !type.endsWith("Quoted"))) {
    return asFields(word, word.text.match(/\S+/g) ?? [word.written]);
  }
  return expandLoopVariable(word, scope);
}

/** The same where the shell splits nothing, as in an assignment or a redirection. */
export function expandWord(source: BashWord, scope: Scope, runner: Runner): Word {
  const { parts, value } = source;
  const written = hasWindowsPath(source.text) ? source.text.replace(/["']/g, "") : value;
  if (!parts) return literal(written);
  if (parts[0]?.type === "ProcessSubstitution" && parts.length === 1) {
    return { text: written, written, file: runner.walk(parts[0], scope) };
  }
  const data = expandParts(parts, scope, runner);
  return { ...data, text: data.resolved ? data.text : written, written };
}

export function expandHereDoc({ parts, text }: HereDocBody, scope: Scope, runner: Runner): Data {
  return parts ? expandParts(parts, scope, runner) : { text };
}

function expandParts(parts: readonly WordPart[], scope: Scope, runner: Runner): Data & { text: string } {
  let text = "";
  let download: Data["download"];
  let files: Data["files"];
  let resolved = false;
  let isGuess = false;
  for (const part of parts) {
    const data = expandPart(part, scope, runner);
    text += data.text ?? part.text;
    download ??= data.download;
    if (data.files) files = joinFiles([files, data.files]);
    resolved ||= data.resolved === true;
    isGuess ||= data.isGuess === true;
  }
  return { text, download, files, resolved, isGuess };
}

function expandPart(part: WordPart, scope: Scope, runner: Runner): Data {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return { text: part.value };
    case "DoubleQuoted":
    case "LocaleString":
      return expandParts(part.parts, scope, runner);
    case "SimpleExpansion":
      return variable(part.text.slice(1), scope);
    case "CommandExpansion": {
      const { text, download, files } = runner.walk(part, scope);
      const printed = part.script?.commands.length === 0 ? "" : text?.trimEnd();
      return resolve({ text: printed, download, files, isGuess: true }, scope);
    }
    default: {
      if (part.type === "ParameterExpansion" && !part.operation && !part.prefix && !part.index) {
        return variable(part.parameter, scope);
      }
      const { download, files } = runner.walk(part, scope);
      return (part.type === "ParameterExpansion" && valueIfSet(part, scope)) || { download, files };
    }
  }
}

/** `${OUT:?}` and `${OUT:-dist}` are the variable's value, if it surely has one. */
function valueIfSet({ parameter, operation, prefix, index }: ParameterExpansion, scope: Scope): Data | undefined {
  if (operation?.type !== "Default" || operation.operator.endsWith("+") || prefix || index) return undefined;
  const value = variable(parameter, scope);
  // What is unresolved in it may come to nothing. With `?` the script then ends, but a default takes its place.
  const isSure = value.text && !value.isGuess && (operation.operator === ":?" || !/[$`]/.test(value.text));
  return isSure ? value : undefined;
}

function variable(name: string, scope: Scope): Data {
  return resolve(scope.state.variables.get(name) ?? (name === "IFS" ? { text: " " } : UNKNOWN), scope);
}

function resolve(value: Data, scope: Scope): Data {
  const { text, download, files } = withinBudget(value, scope);
  const isGuess = value.isGuess || (value.setIn !== undefined && value.setIn !== scope.interpreter);
  return { text, download, files, resolved: text !== undefined, isGuess: text !== undefined && isGuess };
}

/** In `for f in a b; do cat "$f"; done`, the command is read once, as `cat a b`. */
function expandLoopVariable(word: Word, scope: Scope): Word[] {
  if (!word.text.includes("$") || /\s/.test(word.text)) return [word];
  for (const match of word.text.matchAll(VARIABLE)) {
    const choices = scope.state.variables.get(match[1] ?? match[2] ?? "")?.choices ?? [];
    if (choices.length === 0) continue;
    const [before, after] = [word.text.slice(0, match.index), word.text.slice(match.index + match[0].length)];
    const fitsBudget = choices.every((choice) => spend(scope, word.text.length + choice.length));
    return fitsBudget
      ? asFields(
          word,
          choices.map((choice) => before + choice + after),
        )
      : [word];
  }
  return [word];
}

function asFields({ written, download, files, isGuess }: Word, texts: readonly string[]): Word[] {
  return texts.map((text, index) => ({
    text,
    written: index === 0 ? written : "",
    download,
    files,
    resolved: true,
    isGuess,
  }));
}
