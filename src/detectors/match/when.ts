import { compileWildcard, escapeGlob, hasWildcard } from "../../classify/glob.js";
import { expandHome, normalise } from "../../classify/paths/spelling.js";
import type { Subject } from "../finding.js";
import { compileHostPatterns } from "./host.js";
import { compilePathGlobs, foldStrictly, globsOf, type PatternBase } from "./path.js";

type Test<T> = (value: T) => boolean;

const WORD = /(?:'[^']*'|"[^"]*"|\S)+/g;
const QUOTED = /'([^']*)'|"([^"]*)"/g;
/** Text that the shell replaces, perhaps by `../..` or by several arguments. */
const EXPANSION = /[$`]|\{[^{},]*,/;

/** Matches an exception's `when` against the subject of a finding. */
export function compileWhen(pattern: string, base: PatternBase): Test<Subject> {
  const matchesText = compileWildcard(pattern);
  const matchesWords = compileWords(splitWords(pattern), (word) => normaliseWord(word, base.home));
  const matchesSql = compileWords(sqlWords(pattern), (word) => word);
  // Most patterns never meet a path or a host.
  let matchesPath: ((path: string) => string | undefined) | undefined;
  let matchesHost: Test<string> | undefined;

  return (subject) => {
    switch (subject.kind) {
      case "command":
        return subject.text === pattern || matchesWords(subject.words);
      case "sql":
        return matchesSql(sqlWords(subject.text));
      case "path":
        matchesPath ??= compilePathGlobs(globsOf([pattern], base), foldStrictly);
        return subject.text === pattern || matchesPath(normalise(subject.text)) !== undefined;
      case "host":
        matchesHost ??= compileHostPatterns([pattern]);
        return subject.text === pattern || matchesHost(subject.text);
      case "text":
        return matchesText(subject.text);
    }
  };
}

/** The `when` that covers this subject and no other. */
export function exactWhen(subject: Subject): string {
  if (subject.kind === "command") return subject.words.map((word) => quote(escapeGlob(word))).join(" ");
  return subject.kind === "host" ? subject.text : escapeGlob(subject.text);
}

/** Word by word, so that a wildcard never reaches into another argument. */
function compileWords(patterns: readonly string[], normalised: (word: string) => string): Test<readonly string[]> {
  const tests = patterns.map(normalised).map(compileWord);
  return (words) => words.length === tests.length && tests.every((test, at) => test(normalised(words[at] as string)));
}

function compileWord(pattern: string): Test<string> {
  const matches = compileWildcard(pattern);
  if (!hasWildcard(pattern) || EXPANSION.test(pattern.replaceAll("[{]", "{"))) return matches;
  return (word) => !EXPANSION.test(word) && matches(word);
}

function normaliseWord(word: string, home: string): string {
  return word === "" || word.includes("://") ? word : normalise(expandHome(word, home));
}

function splitWords(line: string): string[] {
  return (line.match(WORD) ?? []).map((word) => word.replace(QUOTED, "$1$2"));
}

function quote(word: string): string {
  if (/^[^\s'"]+$/.test(word)) return word;
  return `'${word.replaceAll("'", `'"'"'`)}'`;
}

function sqlWords(statement: string): string[] {
  return statement.toLowerCase().match(/[^\s,;]+|,|;(?!\s*$)/g) ?? [];
}
