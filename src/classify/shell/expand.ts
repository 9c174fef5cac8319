import type { Word as BashWord, HereDocBody, SyntaxNode, WordPart } from "unbash";
import { BRACE_LIST, expandBraceLists } from "../braces.js";
import { OWN_FOLDER } from "../paths/spelling.js";
import { rooted } from "./folder.js";
import { isInDoubt, lookUp, operatedValue, resolve, variable } from "./parameters.js";
import { type Data, joinFiles, literal, type Scope, spend, UNKNOWN, type Word } from "./scope.js";
import { hasWindowsPath } from "./windows.js";

/** Runs the commands inside a word. */
export interface Runner {
  walk(node: SyntaxNode, scope: Scope): Data;
}

const PLAIN = /^[\w./=:@%+,~*-]*$/;
const VARIABLE = /\$(?:(\w+|@)|\{(\w+|@)(?:\[[@*]\])?\})/g;
const SUBSTITUTION = /\$\(|`/;
const HOLDS_CD = /\b(?:cd|pushd)\s/;

/** The words that one argument becomes, as far as the script itself tells. */
export function expandArgument(source: BashWord, scope: Scope, runner: Runner): Word[] {
  if (PLAIN.test(source.text)) return [literal(source.text)];
  const word = expandWord(source, scope, runner);
  const parts = source.parts ?? [];
  if (parts.some(({ type }) => type === "BraceExpansion")) {
    const texts = expandBraceLists(word.text, BRACE_LIST, (characters) => spend(scope, characters));
    return word.resolved ? asFields(word, texts) : texts.map(literal);
  }
  const isQuoted = parts.some(({ type }) => type.endsWith("Quoted"));
  // An unresolved substitution keeps its source text, whose spaces separate nothing.
  const splits = word.resolved && !isQuoted && !SUBSTITUTION.test(word.text);
  const fields = splits ? asFields(word, word.text.match(/\S+/g) ?? [word.written]) : [word];
  return fields.flatMap((field) => expandList(field, isQuoted, scope));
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
  // In `sh -c "cd dist; rm $PWD/a"`, the outer shell puts in its folder before the inner one moves.
  const isCode = parts.some((part) => part.type === "Literal" && HOLDS_CD.test(part.value));
  for (const part of parts) {
    const expanded = expandPart(part, scope, runner);
    const data = isCode && part.type !== "Literal" ? withFolderRooted(expanded, part, scope) : expanded;
    text += data.text ?? part.text;
    download ??= data.download;
    if (data.files) files = joinFiles([files, data.files]);
    resolved ||= data.resolved === true;
    isGuess ||= data.isGuess === true;
  }
  return { text, download, files, resolved, isGuess };
}

function withFolderRooted(data: Data, part: WordPart, { shell }: Scope): Data {
  const text = data.text ?? part.text;
  if (!part.type.endsWith("Expansion") || !OWN_FOLDER.test(text)) return data;
  return { text: rooted(text, shell.folder), resolved: true, isGuess: data.isGuess || shell.folderIsGuess };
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
      // `$(pwd)` is as sure as `$PWD`.
      if (OWN_FOLDER.test(part.text)) return UNKNOWN;
      const printed = part.script?.commands.length === 0 ? "" : text?.trimEnd();
      return resolve({ text: printed, download, files, isGuess: true }, scope);
    }
    default: {
      if (part.type === "ParameterExpansion" && !part.operation && !part.prefix && !part.index) {
        return variable(part.parameter, scope);
      }
      const { download, files } = runner.walk(part, scope);
      const value = part.type === "ParameterExpansion" && operatedValue(part, scope);
      return value || { download, files };
    }
  }
}

/**
 * In `for f in a b; do cat "$f"; done`, the command is read once, as `cat a b`. So it is with `"${files[@]}"`, except
 * that the text around an array goes only with its first and its last item.
 */
function expandList(word: Word, isQuoted: boolean, scope: Scope): Word[] {
  if (!word.text.includes("$") || /\s/.test(word.text)) return [word];
  for (const { 0: written, 1: bare, 2: braced, index } of word.text.matchAll(VARIABLE)) {
    const list = lookUp(bare ?? braced ?? "", scope);
    if (!list?.choices?.length) continue;
    const { choices } = list;
    if (!choices.every((choice) => spend(scope, word.text.length + choice.length))) break;
    const [before, after] = [word.text.slice(0, index), word.text.slice(index + written.length)];
    const isWhole = /[@*]/.test(written);
    const texts = choices.map(
      (choice, at) => (isWhole && at > 0 ? "" : before) + choice + (isWhole && at < choices.length - 1 ? "" : after),
    );
    const isSplit = !isQuoted && choices.some((choice) => /\s/.test(choice) && !SUBSTITUTION.test(choice));
    return asFields({ ...word, isGuess: word.isGuess || isSplit || isInDoubt(list, scope) }, texts);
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
