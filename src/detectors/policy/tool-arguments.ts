import { keyName, type Leaf, parseJsonText } from "../../classify/arguments/leaves.js";
import { compileWildcard, expandBraces } from "../../classify/glob.js";
import type { PathUse } from "../../classify/types.js";
import { isObject, type JsonObject } from "../../util/json-value.js";
import { compilePathGlobs, foldLoosely, foldStrictly, globsOf, type PatternBase } from "../match/path.js";
import { compileWildcards } from "../match/wildcard.js";

export interface CallValues {
  readonly leaves: readonly Leaf[];
  readonly paths: readonly PathUse[];
}

/** Tests one value. `path` is set if the value is a path. */
type ValueTest = (leaf: Leaf, path: PathUse | undefined) => boolean;

const REF_KEY = /branch|^ref/i;
const REF_PREFIX = /^(?:[^:]*:|\+)?(?:(?:refs\/)?heads\/)?/;
const LIST_SEPARATOR = /[,;\n<>]/;
const TRUTH: Readonly<Record<string, RegExp>> = { true: /^(?:yes|y|on|1)$/i, false: /^(?:no|n|off|0)$/i };

/**
 * Matches an entry's `arguments`. Doubt counts against the call: to restrict it, one value under each name is enough,
 * in any spelling. To allow it, every value under that name must match as the server would read it.
 */
export function compileArguments(
  patterns: JsonObject,
  allows: boolean,
  base: PatternBase,
): (values: CallValues) => boolean {
  const conditions = flatten(patterns, []).map(({ keys, choices }) => ({
    keys,
    matches: allows ? compileExact(choices, base) : compileLoose(choices, base),
  }));
  return ({ leaves, paths }) => {
    const pathByText = new Map(paths.filter(({ inShell }) => !inShell).map((path) => [path.written, path]));
    return conditions.every(({ keys, matches }) => {
      const named = leaves.filter((leaf) => depthOf(leaf, keys, keyName) !== undefined);
      const isMatch = (leaf: Leaf): boolean => matches(leaf, pathByText.get(leaf.text));
      if (!allows) return named.some(isMatch);
      // A server ignores a key that it does not know, so one spelt otherwise or further down is no evidence.
      const values = named.filter(({ text }) => parseJsonText(text) === undefined);
      return values.some((leaf) => depthOf(leaf, keys, String) === "top") && values.every(isMatch);
    });
  };
}

/** `{ options: { force: true } }` and `{ options.force: true }` both give the keys `options` and `force`. */
function flatten(pattern: unknown, keys: readonly string[]): { keys: readonly string[]; choices: string[] }[] {
  if (!isObject(pattern)) return [{ keys, choices: [pattern].flat().map(String) }];
  return Object.entries(pattern).flatMap(([key, inner]) => flatten(inner, [...keys, key]));
}

/** Whether the leaf stands under these keys, counted from the top of the arguments or from further down. */
function depthOf(leaf: Leaf, keys: readonly string[], spell: (key: string) => string): "top" | "nested" | undefined {
  let rest = spell(keys.join("."));
  for (let member: Leaf["parent"] = leaf; member; member = member.parent) {
    const key = spell(member.key);
    if (rest === key) return member.parent ? "nested" : "top";
    if (!rest.endsWith(`.${key}`)) return undefined;
    rest = rest.slice(0, -key.length - 1);
  }
  return undefined;
}

function compileLoose(choices: readonly string[], base: PatternBase): ValueTest {
  const matchesText = compileWildcards(choices.map((choice) => choice.normalize("NFKC")));
  const matchesPath = compilePathGlobs(globsOf(choices, base), foldLoosely);
  return ({ key, text }, path) => {
    const items = [text, ...text.split(LIST_SEPARATOR)].map((item) => item.normalize("NFKC").trim());
    return (
      items.some((item) => spellingsOf(item, key).some(matchesText)) ||
      choices.some((choice) => Object.hasOwn(TRUTH, choice) && TRUTH[choice]?.test(text)) ||
      (path?.candidates.some((candidate) => matchesPath(candidate) !== undefined) ?? false)
    );
  };
}

function spellingsOf(text: string, key: string): string[] {
  const spellings = [text, asUrl(text)];
  if (REF_KEY.test(key)) spellings.push(text.replace(REF_PREFIX, ""));
  if (text !== "" && Number.isFinite(Number(text))) spellings.push(String(Number(text)));
  return spellings;
}

function compileExact(choices: readonly string[], base: PatternBase): ValueTest {
  const tests = choices.flatMap(expandBraces).map(compileWildcard);
  const matchesText = (text: string): boolean => tests.some((test) => test(text));
  const matchesPath = compilePathGlobs(globsOf(choices, base), foldStrictly);
  return ({ key, text }, path) => {
    if (choices.includes(text)) return true;
    if (path) return path.places.every(({ real, likely }) => !likely || matchesPath(real) !== undefined);
    const items = text.split(text.includes("@") ? /[,;\s]+/ : /[,;\n]/).map((item) => item.trim());
    // `fix/a:main` pushes to `main`.
    return items.every((item) => matchesText(asUrl(item)) && !(REF_KEY.test(key) && item.includes(":")));
  };
}

/** A URL without its default port, its `..` and the capitals of its host. Any other text stays as it is. */
function asUrl(text: string): string {
  return /^https?:/i.test(text) && URL.canParse(text) ? new URL(text).href : text;
}
