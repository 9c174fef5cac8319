import { compileRe2 } from "../../util/re2.js";
import { indexByLiteral } from "./literal-index.js";

const TOKEN =
  /\(\?[a-zU-]*\)|\\[pPx]\{[^}]*\}|\\(?:x..|[pP].|\d+|.)|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*\]|\{\d+,?\d*\}|./gs;
const PLAIN = /^(?:[^\\.^$[()|*+?{]|\\[^\w\s])$/;
const QUANTIFIER = /^[*+?{]/;
const FLAGS = /^\(\?./;

/** Matches text against the user's regular expressions. Only those whose plain words appear in the text are run. */
export function compileExpressions(sources: readonly string[]): (text: string) => boolean {
  const entries = sources.flatMap((source) => {
    let expression: ReturnType<typeof compileRe2> | undefined;
    const matches = (text: string): boolean => {
      expression ??= compileRe2(source);
      return expression.test(text);
    };
    return literalsByBranch(source).map((literals) => ({ literals, matches }));
  });
  const candidatesFor = indexByLiteral(entries, (entry) => entry.literals);
  return (text) => candidatesFor(fold(text)).some((entry) => entry.matches(text));
}

/** For each alternative at the top level, the runs of plain ASCII that a match must contain. Groups are skipped. */
function literalsByBranch(source: string): string[][] {
  if (source.includes("\\Q")) return [[]];
  const tokens = (source.match(TOKEN) ?? []).filter((token) => !FLAGS.test(token));
  const branches = [""];
  let depth = 0;
  for (const [at, token] of tokens.entries()) {
    if (token === "(") depth++;
    const isRequired =
      depth === 0 && PLAIN.test(token) && /^[ -~]+$/.test(token) && !QUANTIFIER.test(tokens[at + 1] ?? "");
    if (token === "|" && depth === 0) branches.push("");
    else branches[branches.length - 1] += isRequired ? token.slice(-1) : "\n";
    if (token === ")") depth--;
  }
  return branches.map((branch) => fold(branch).split("\n"));
}

/** Under `(?i)`, RE2 takes the long s for `s`. */
function fold(text: string): string {
  return text.toLowerCase().replaceAll("\u017f", "s");
}
