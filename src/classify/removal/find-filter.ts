import { compileWildcard } from "../glob.js";
import { compilePosix } from "../programs/grep.js";
import { AGE, accessTestOf, type StatusTest, statusTestOf } from "./find-status.js";
import type { Filter, Found } from "./types.js";

/** Undefined where a name does not tell. */
type Answer = boolean | undefined;

/** What has happened to one entry so far. */
interface Effects {
  takes: Answer;
  prunes: boolean;
}

/** `reached` says whether `find` gets this far for the entry. */
type Test = (entry: Found, effects: Effects, reached: Answer) => Answer;

export const PRINTS = /^-print0?$/;

const MAX_WORDS = 200;
const RUNS = /^-(?:exec|ok)(?:dir)?$/;
const SETTING = /^-(?:depth|xdev|mount|noleaf|daystart|true|ls|print0?)$/;
const WITHOUT_VALUE = /^-(?:no(?:user|group)|empty|follow|quit)$/;

/** Compiles the expression of `find`. `action` matches the word that removes an entry, or prints it for `xargs`. */
export function compileFind(expression: readonly string[], action: RegExp): Filter {
  if (expression.length > MAX_WORDS) return { names: [], test: () => ({ takes: undefined, descends: false }) };
  const parser = new Parser(expression.some((word) => action.test(word)) ? expression : printed(expression), action);
  const test = parser.alternatives();
  const { names, needsStatus, minDepth, maxDepth } = parser;
  return {
    names,
    needsStatus,
    test: (entry) => {
      const effects: Effects = { takes: false, prunes: false };
      if (entry.depth >= minDepth) test(entry, effects, true);
      return { takes: effects.takes, descends: !effects.prunes && entry.depth < maxDepth };
    },
  };
}

function printed(expression: readonly string[]): string[] {
  return ["(", ...expression, ")", "-print"];
}

class Parser {
  readonly names: string[] = [];
  needsStatus = false;
  minDepth = 0;
  maxDepth = Number.POSITIVE_INFINITY;
  readonly #words: string[];
  readonly #action: RegExp;
  readonly #hasNegation: boolean;

  constructor(words: readonly string[], action: RegExp) {
    this.#words = [...words];
    this.#action = action;
    this.#hasNegation = words.some((word) => /^(?:!|-not|-or?)$/.test(word));
  }

  alternatives(): Test {
    const left = this.#sequence();
    if (!/^-or?$/.test(this.#words[0] ?? "")) return left;
    this.#words.shift();
    return negated(both(negated(left), negated(this.alternatives())));
  }

  #sequence(): Test {
    if (/^(?:-or?|\)|)$/.test(this.#words[0] ?? "")) return () => true;
    return both(this.#primary(), this.#sequence());
  }

  #primary(): Test {
    const word = this.#words.shift() ?? "";
    if (word === "!" || word === "-not") return this.#negation();
    if (word === "(") {
      const group = this.alternatives();
      this.#words.shift();
      return group;
    }
    if (this.#action.test(word)) return RUNS.test(word) ? both(take, () => undefined) : take;
    if (word === "-prune") return prune;
    if (SETTING.test(word) || word === "-a" || word === "-and") return () => true;
    if (word === "-false") return () => false;
    if (RUNS.test(word) || WITHOUT_VALUE.test(word)) return () => undefined;
    const byAccess = accessTestOf(word);
    return byAccess ? this.#byStatus(byAccess) : this.#comparison(word, this.#words.shift() ?? "");
  }

  #byStatus(test: StatusTest): Test {
    this.needsStatus = true;
    return ({ status }) => status && test(status);
  }

  #negation(): Test {
    const count = this.names.length;
    const test = this.#primary();
    this.names.length = count;
    return negated(test);
  }

  #comparison(word: string, value: string): Test {
    if (word === "-mindepth") this.minDepth = Number(value) || 0;
    if (word === "-maxdepth" && /^\d+$/.test(value)) this.maxDepth = Number(value);
    if (word.endsWith("depth")) return () => true;
    if (word === "-type") return ({ type }) => value.includes(type);
    // Nearly every file is old, so a test of age is taken to pass, unless passing it could spare an entry.
    if (AGE.test(word) && !this.#hasNegation) return () => true;
    const byStatus = statusTestOf(word, value);
    if (byStatus) return this.#byStatus(byStatus);
    if (/^-i?regex$/.test(word)) {
      // Each `find` has its own syntax by default, and a backslash before a bracket tells them apart.
      const pattern = compilePosix(value, /\\[(|]/.test(value) ? "basic" : "extended", word === "-iregex" ? "i" : "");
      return ({ path }) => pattern?.matches(path);
    }
    if (word === "-regextype") return () => true;
    if (!/^-i?(?:name|path|wholename)$/.test(word) || /[$`]/.test(value)) return () => undefined;

    const field = /^-i?name$/.test(word) ? "name" : "path";
    const fold = (text: string): string => (word.startsWith("-i") ? text.toLowerCase() : text);
    const matches = compileWildcard(fold(value));
    if (this.#words[0] !== "-prune" || !/^-or?$/.test(this.#words[1] ?? "")) this.names.push(value);
    return (entry) => matches(fold(entry[field]));
  }
}

const take: Test = (_, effects, reached) => {
  if (effects.takes !== true) effects.takes = reached;
  return true;
};

const prune: Test = (_, effects, reached) => {
  effects.prunes ||= reached === true;
  return true;
};

function both(left: Test, right: Test): Test {
  return (entry, effects, reached) => {
    const first = left(entry, effects, reached);
    if (first === false) return false;
    const second = right(entry, effects, first && reached);
    return second === false ? false : first && second;
  };
}

function negated(test: Test): Test {
  return (entry, effects, reached) => {
    const answer = test(entry, effects, reached);
    return answer === undefined ? undefined : !answer;
  };
}
