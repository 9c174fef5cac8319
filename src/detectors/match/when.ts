import { compileWildcard, escapeGlob } from "../../classify/glob.js";
import { expandHome, normalise } from "../../classify/paths/spelling.js";
import { compiledAtFirstUse } from "../../util/lazy.js";
import type { Subject } from "../finding.js";
import { compileHostPatterns } from "./host.js";
import { compilePathGlobs, foldStrictly, globsOf, type PatternBase } from "./path.js";

type Test<T> = (value: T) => boolean;

interface PatternWord {
  readonly text: string;
  readonly matches: Test<string>;
}

/** With a dash, or a switch of cmd. */
const OPTION = /^-|^\/[a-z]$/i;
const WORD = /(?:'[^']*'|"[^"]*"|\S)+/g;
const QUOTED = /'([^']*)'|"([^"]*)"/g;
/** Text that the shell replaces, perhaps by `../..` or by several arguments. */
const EXPANSION = /[$`]|\{[^{},]*,/;

const START = /^(?:\/|(?:\.\.(?:\/|$))*)/;

/** Matches an exception's `when` against the subject of a finding. */
export function compileWhen(pattern: string, base: PatternBase): Test<Subject> {
  const matchesText = compileWildcard(pattern);
  const words = splitWords(pattern).map((text) => ({ text, matches: compileArgument(text, base.home) }));
  const matchesWords = everyWord(words.map(({ matches }) => matches));
  const matchesSql = everyWord(sqlWords(pattern).map(compileWildcard));
  // Most patterns never meet a path or a host.
  const matchesPath = compiledAtFirstUse(() => compilePathGlobs(globsOf([pattern], base), foldStrictly));
  const matchesHost = compileHostPatterns([pattern]);

  return (subject) => {
    if (subject.text === pattern) return true;
    switch (subject.kind) {
      case "command":
        return matchesWords(subject.words) || coversTargets(words, subject.words, subject.targetsFrom);
      case "sql":
        return matchesSql(sqlWords(subject.text));
      case "path":
        return matchesPath(normalise(subject.text)) !== undefined;
      case "host":
        return matchesHost(subject.text);
      case "text":
        return matchesText(subject.text);
    }
  };
}

/** The `when` that covers this subject and no other. */
export function exactWhen(subject: Subject): string {
  if (subject.kind === "command") return subject.words.map((word) => quoteForWhen(escapeGlob(word))).join(" ");
  return subject.kind === "host" ? subject.text : escapeGlob(subject.text);
}

/** Word by word, so that a wildcard never reaches into another argument. */
function everyWord(tests: readonly Test<string>[]): Test<readonly string[]> {
  return (words) => words.length === tests.length && tests.every((test, at) => test(words[at] as string));
}

/** The same removal with the same options, of some of the pattern's targets in any order. */
function coversTargets(pattern: readonly PatternWord[], words: readonly string[], start: number | undefined): boolean {
  if (start === undefined) return false;
  const isTarget = (word: string, at: number): boolean => at >= start && !OPTION.test(word);
  const fixed = pattern.filter(({ text }, at) => !isTarget(text, at)).map(({ matches }) => matches);
  const covered = pattern.filter(({ text }, at) => isTarget(text, at));
  const targets = words.filter(isTarget);
  return (
    everyWord(fixed)(words.filter((word, at) => !isTarget(word, at))) &&
    targets.length > 0 &&
    targets.every((target) => covered.some(({ matches }) => matches(target)))
  );
}

function compileArgument(written: string, home: string): Test<string> {
  const pattern = normaliseArgument(written, home);
  const matches = compileWildcard(pattern);
  const allowsExpansion = EXPANSION.test(pattern.replaceAll("[{]", "{"));
  // `./*` is normalised to `*`, which must still not reach `/home` or `../other`.
  const start = written.startsWith("*") ? undefined : START.exec(pattern)?.[0];
  return (argument) => {
    const word = normaliseArgument(argument, home);
    if (start !== undefined && START.exec(word)?.[0] !== start) return false;
    return (allowsExpansion || !EXPANSION.test(word)) && matches(word);
  };
}

function normaliseArgument(written: string, home: string): string {
  const word = expandHome(written, home);
  return word === "" || word.includes("://") || EXPANSION.test(word) ? word : normalise(word);
}

function splitWords(line: string): string[] {
  return (line.match(WORD) ?? []).map((word) => word.replace(QUOTED, "$1$2"));
}

/** The inverse of `splitWords`, which has no backslash escapes because Windows paths hold backslashes. */
function quoteForWhen(word: string): string {
  if (/^[^\s'"]+$/.test(word)) return word;
  return `'${word.replaceAll("'", `'"'"'`)}'`;
}

function sqlWords(statement: string): string[] {
  return statement.toLowerCase().match(/[^\s,;]+|,|;(?!\s*$)/g) ?? [];
}
