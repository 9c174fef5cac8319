import { attempt } from "../util/errors.js";
import { compileRe2 } from "../util/re2.js";
import type { ConfigIssue } from "./issues.js";

const MAX_VALUE_CHARS = 1000;
const MAX_EXPANDED_CHARS = 256 * 1024;
const MAX_DEPTH = 20;
/** Instructions of RE2. The pattern for a key has about fifty. */
const MAX_REGEX_SIZE = 5000;
const REGEX_SETTING = /^(?:policy\.commands\.deny\.\d+|patterns\.\w+\.\d+\.regex)$/;

/**
 * Most clients run a call whose hook takes too long, so a repository must not be able to make the guard slow.
 * A few bytes can stand for very many, through aliases, braces or repetition. Gives the first value past a limit.
 */
export function findExcess(input: unknown): ConfigIssue | undefined {
  let chars = 0;
  let regexSize = 0;
  const pending: [path: PropertyKey[], value: unknown][] = [[[], input]];
  for (const [path, value] of pending) {
    const tooMuch = (what: string): ConfigIssue => ({ path, message: `is more than a project may have: ${what}.` });
    if (path.length > MAX_DEPTH) return tooMuch(`${MAX_DEPTH} levels`);
    if (typeof value === "object" && value !== null) {
      const members = Array.isArray(value) ? value.entries() : Object.entries(value);
      for (const [key, inner] of members) pending.push([[...path, key], inner]);
    } else if (typeof value === "string") {
      if (value.length > MAX_VALUE_CHARS) return tooMuch(`${MAX_VALUE_CHARS} characters in one value`);
      if (!REGEX_SETTING.test(path.join("."))) chars += value.length * alternativesIn(value);
      else regexSize += attempt(() => compileRe2(value).programSize()) ?? 0;
    }
    if (regexSize > MAX_REGEX_SIZE) return tooMuch(`regular expressions of ${MAX_REGEX_SIZE} instructions in all`);
    if (chars + pending.length > MAX_EXPANDED_CHARS) {
      return tooMuch(`${MAX_EXPANDED_CHARS} characters in all, with aliases and braces written out`);
    }
  }
  return undefined;
}

/** At most how many patterns its braces stand for. */
function alternativesIn(pattern: string): number {
  const open: number[] = [];
  let alternatives = 1;
  for (const character of pattern) {
    if (character === "{") open.push(1);
    else if (character === "," && open.length > 0) open.push((open.pop() as number) + 1);
    else if (character === "}") alternatives *= open.pop() ?? 1;
  }
  return alternatives;
}
