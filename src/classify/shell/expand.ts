import type { Word as BashWord, HereDocBody, SyntaxNode, WordPart } from "unbash";
import { afford, type Data, literal, type Scope, type Word } from "./scope.js";
import { hasWindowsPath } from "./windows.js";

/** Runs the commands inside a word. */
export interface Expander {
  walk(node: SyntaxNode, scope: Scope): Data;
}

const PLAIN = /^[\w./=:@%+,~*-]*$/;
const BRACE_LIST = /\{([^{},]*,[^{}]*)\}/;
const MAX_BRACE_WORDS = 256;
/** A longer value is no program, option or path, and is not worth copying into each use. */
const MAX_VALUE_LENGTH = 4096;

/** The words that one word becomes, as far as the script itself tells. */
export function expandWord(word: BashWord, scope: Scope, expander: Expander, splits = true): Word[] {
  if (PLAIN.test(word.text)) return [literal(word.text)];
  const { parts } = word;
  const written = hasWindowsPath(word.text) ? word.text.replace(/["']/g, "") : word.value;
  if (!parts) return [literal(written)];
  const [first] = parts;
  if (first?.type === "ProcessSubstitution" && parts.length === 1) {
    return [{ ...literal(written), file: expander.walk(first, scope) }];
  }
  const { text, download } = expandParts(parts, scope, expander);
  const whole: Word = { text: text === word.value ? written : text, written, download };
  if (!splits) return [whole];
  if (parts.some(({ type }) => type === "BraceExpansion") && afford(scope, text.length)) {
    return expandBraces(text, scope).map((each) => ({ text: each, written: text === written ? each : written }));
  }
  const isUnquoted = parts.every(({ type }) => !type.endsWith("Quoted"));
  return isUnquoted && text !== word.value ? splitFields(whole) : [whole];
}

export function expandHereDoc({ parts, text }: HereDocBody, scope: Scope, expander: Expander): Data {
  return parts ? expandParts(parts, scope, expander) : { text };
}

function expandParts(parts: readonly WordPart[], scope: Scope, expander: Expander): Data & { text: string } {
  let text = "";
  let download: Data["download"];
  for (const part of parts) {
    const data = expandPart(part, scope, expander);
    text += data.text ?? part.text;
    download ??= data.download;
  }
  return { text, download };
}

function expandPart(part: WordPart, scope: Scope, expander: Expander): Data {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return { text: part.value };
    case "DoubleQuoted":
    case "LocaleString":
      return expandParts(part.parts, scope, expander);
    case "SimpleExpansion":
      return variable(part.text.slice(1), scope);
    case "CommandExpansion": {
      const { text, download } = expander.walk(part, scope);
      return affordable({ text: text?.trimEnd(), download }, scope);
    }
    default:
      if (part.type === "ParameterExpansion" && part.text === `\${${part.parameter}}`) {
        return variable(part.parameter, scope);
      }
      return { download: expander.walk(part, scope).download };
  }
}

function variable(name: string, scope: Scope): Data {
  const value = scope.reading.variables.get(name) ?? (name === "IFS" ? { text: " " } : {});
  return (value.text?.length ?? 0) > MAX_VALUE_LENGTH ? { download: value.download } : affordable(value, scope);
}

function affordable(data: Data, scope: Scope): Data {
  return afford(scope, data.text?.length ?? 0) ? data : { download: data.download };
}

function splitFields(word: Word): Word[] {
  // An unresolved substitution keeps its source text, whose spaces separate nothing.
  if (/\$\(|`/.test(word.text)) return [word];
  return (word.text.match(/\S+/g) ?? []).map((text, index) => ({ ...word, text, written: index ? "" : word.written }));
}

function expandBraces(text: string, scope: Scope): string[] {
  const done: string[] = [];
  const pending = [text];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    const list = done.length + pending.length < MAX_BRACE_WORDS ? BRACE_LIST.exec(next) : null;
    const items = list?.[1]?.split(",") ?? [];
    if (!list || !afford(scope, items.length * (next.length - list[0].length))) {
      done.push(next);
      continue;
    }
    const [before, after] = [next.slice(0, list.index), next.slice(list.index + list[0].length)];
    for (const item of items.reverse()) pending.push(before + item + after);
  }
  return done;
}
