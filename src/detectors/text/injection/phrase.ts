import type { Rule } from "../../rule.js";
import { endOf } from "../chars.js";
import type { KeywordRule } from "../types.js";
import { type Passage, readPassage } from "./passage.js";

/** Wording that marks an injection. */
export interface PhraseRule extends Rule {
  /** Words or their endings, one of which is in every match. A ligature such as `ﬆ` hides a keyword that holds it. */
  readonly keywords: readonly string[];
  /** How many characters, not counting spaces, a match and its context can reach before and after the keyword. */
  readonly reach: readonly [before: number, after: number];
  /** Regular expressions over a passage, which is in lower case with single spaces. */
  readonly phrases: readonly string[];
}

/**
 * Keywords this close after another are checked in the same passage. Where they crowd, a longer passage is read once.
 */
const SHARED = 16;
const SHARED_IN_CROWD = 512;

/** After a keyword, these show that it is a part of a longer word, a call, a property, a key or a whole string. */
const GOES_ON_AS_CODE =
  /(?<=[A-Za-z])(?:[A-Za-z\d(=[]|\\?":|[.-][A-Za-z]| [=({]|(?<=["'][a-z]{3,12})["']|(?<=process\.env))/y;

export function compilePhraseRule(rule: PhraseRule): KeywordRule {
  const [before, after] = rule.reach;
  let spaced: RegExp | undefined;
  let joined: RegExp | undefined;
  const patternFor = ({ isJoined }: Passage): RegExp => {
    spaced ??= compileToMachineCode(rule.phrases.join("|"));
    if (!isJoined) return spaced;
    joined ??= compileToMachineCode(spaced.source.replaceAll("\\b", "").replaceAll(" ", " ?"));
    return joined;
  };
  return {
    keywords: rule.keywords,
    inspect(text, keyword, found, checked) {
      if (endOf(GOES_ON_AS_CODE, text, keyword.end) !== -1) return checked;
      const shared = checked > 0 && keyword.start - checked < SHARED ? SHARED_IN_CROWD : SHARED;
      const passage = readPassage(text, keyword.start, before, after + shared);
      const pattern = patternFor(passage);
      for (let match = pattern.exec(passage.text); match !== null; match = pattern.exec(passage.text)) {
        const { start, end } = passage.locate({ start: match.index, end: pattern.lastIndex });
        // An identifier, such as `ignore_all_instructions`, is not an instruction.
        if (/\W/.test(text.slice(start, end))) found.addInjection(rule, start, end);
      }
      return keyword.start + shared;
    },
  };
}

/** V8 first makes bytecode of a pattern, which takes up to 40 ms for one of these. A text this long makes it skip that. */
function compileToMachineCode(source: string): RegExp {
  const pattern = new RegExp(source, "g");
  pattern.test("~".repeat(1000));
  return pattern;
}
