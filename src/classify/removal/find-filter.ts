import { userInfo } from "node:os";
import { attempt } from "../../util/errors.js";
import { compileWildcard } from "../glob.js";
import { compilePosix } from "../programs/grep.js";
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
/** Nearly every file is old, so a test of age is taken to pass, unless passing it could spare an entry. */
const AGE = /^-[acm](?:time|min)$/;
const BY_STATS = /^-(?:size|user|uid)$/;
const THIS_USER = /^(?:\$\{?(?:USER|LOGNAME|E?UID)\}?|(?:\$\(|`)(?:whoami|id -un?)[)`])$/;
const SIZE = /^([+-]?)(\d+)([bcwkMG]?)$/;
const UNITS: Readonly<Record<string, number>> = { c: 1, w: 2, k: 2 ** 10, M: 2 ** 20, G: 2 ** 30 };
const SETTING = /^-(?:depth|xdev|mount|noleaf|daystart|true|ls|print0?)$/;
const WITHOUT_VALUE = /^-(?:no(?:user|group)|readable|writable|executable|empty|follow|quit)$/;

/** Compiles the expression of `find`. `action` matches the word that removes an entry, or prints it for `xargs`. */
export function compileFind(expression: readonly string[], action: RegExp): Filter {
  if (expression.length > MAX_WORDS) return { names: [], test: () => ({ takes: undefined, descends: false }) };
  const parser = new Parser(expression.some((word) => action.test(word)) ? expression : printed(expression), action);
  const test = parser.alternatives();
  const { names, minDepth, maxDepth } = parser;
  return {
    names,
    needsStats: expression.some((word) => BY_STATS.test(word)),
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
    return this.#comparison(word, this.#words.shift() ?? "");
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
    if (AGE.test(word)) return () => (this.#hasNegation ? undefined : true);
    if (word === "-size") return sizeTest(value);
    if (word === "-user" || word === "-uid") return ownerTest(value);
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

/** A size is rounded up to whole units, which are blocks of 512 bytes unless the value names another. */
function sizeTest(value: string): Test {
  const [, sign, count, unit = ""] = SIZE.exec(value) ?? [];
  return ({ stats }) => {
    if (!stats || count === undefined) return undefined;
    const excess = Math.ceil(stats.size / (UNITS[unit] ?? 512)) - Number(count);
    return sign === "+" ? excess > 0 : sign === "-" ? excess < 0 : excess === 0;
  };
}

/** Of other users, only root is known by name. */
function ownerTest(owner: string): Test {
  const me = attempt(() => userInfo());
  const isMe = THIS_USER.test(owner) || owner === me?.username;
  const uid = isMe ? me?.uid : Number(owner === "root" ? 0 : owner);
  return ({ stats }) => (stats && Number.isInteger(uid) ? stats.uid === uid : undefined);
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
