import { rememberingLast } from "../../util/lazy.js";
import { compileWildcard } from "../glob.js";
import { compilePosix } from "../programs/grep.js";

type NameTest = (name: string) => boolean;

/** What lies between the start of a loop's body and its deletion. Longer text is not read. */
const MAX_LEAD = 2000;
const BODY = /\bdo\b|\bxargs\b.{0,40}sh -c/g;
const DELETION = /\bgit (?:-C \S{1,200} )?branch (?:-q )?-(?:[dDf]|-delete|-force)/g;
const VALUE = String.raw`"[^"\n]{0,200}"|'[^'\n]{0,200}'|[^\s;]{1,200}`;
const NAME = String.raw`"?(?:\$\{?\w{1,50}\}?|\{\})"?`;
const COMPARISON = new RegExp(`${NAME} (!=|==?|=~) (${VALUE})`, "g");
const CASE = new RegExp(String.raw`\bcase ${NAME} in\s{1,40}([^)\n]{1,200})\)`, "g");
const PRINTING = /\b(?:echo|printf) [^;&|\n]*/g;
const CONDITION = /\b(?:if|case)\b|&&|\|\|/;
const GRAMMAR = /\b(?:if|then|else|fi|test|continue|esac)\b|-[ao]\b|[\s[\];&|*)'"{}]/g;
/** The deletion is what happens when the test fails. */
const SKIPS = /\b(?:continue|else)\b|\*\)|\|\|\s?$/;

/**
 * Which names the conditions of a script's loop let through to its `git branch -D`. Undefined if they go by more than
 * the name, as with `git merge-base --is-ancestor`, and so may spare any branch.
 */
export const loopTestOf = rememberingLast((source): NameTest | undefined => {
  const end = [...source.matchAll(DELETION)].at(-1)?.index ?? source.length;
  const body = [...source.slice(0, end).matchAll(BODY)].at(-1);
  const whole = body ? source.slice(body.index + body[0].length, end) : "";
  if (whole.length > MAX_LEAD) return undefined;
  const lead = whole.replace(PRINTING, "");
  if (!CONDITION.test(lead) || /\bdone\b/.test(lead)) return () => true;
  if (lead.replace(COMPARISON, "").replace(CASE, "").replace(GRAMMAR, "") !== "") return undefined;
  const comparisons = [...lead.matchAll(COMPARISON)].map(([, operator = "", value = ""]) => ({ operator, value }));
  const patterns = [...lead.matchAll(CASE)].flatMap(([, list = ""]) => list.split("|"));
  const tests = [...comparisons, ...patterns.map((value) => ({ operator: "=", value: value.trim() }))];
  const isNegated = tests.some(({ operator }) => operator === "!=");
  if (tests.some(({ operator }) => (operator === "!=") !== isNegated)) return undefined;
  const matchers = tests.map(({ operator, value }) => compileTest(operator, value.replace(/["']/g, "")));
  const spares = isNegated !== SKIPS.test(lead);
  return (name) => matchers.some((matches) => matches(name)) !== spares;
});

function compileTest(operator: string, pattern: string): NameTest {
  if (operator !== "=~") return compileWildcard(pattern);
  const expression = compilePosix(pattern, "extended", "");
  return (name) => expression?.test(name) === true;
}
