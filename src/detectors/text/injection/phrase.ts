import type { Rule } from "../../rule.js";
import { isLetter } from "../chars.js";
import type { Probe } from "../probe.js";
import { readPassage } from "./passage.js";

/** Wording that marks an injection. */
export interface PhraseRule extends Rule {
  /** Whole words, one of which is in every match. None may hold `st`, `fi`, `fl` or `ff`, which have ligatures. */
  readonly keywords: readonly string[];
  /** How many characters, not counting spaces, a match and its context can reach before and after the keyword. */
  readonly reach: readonly [before: number, after: number];
  /** Regular expressions over a passage, which is in lower case with single spaces. */
  readonly phrases: readonly string[];
}

/** Keywords this close after another share its passage. */
const SHARED = 32;

export function probePhrase(rule: PhraseRule): Probe {
  const [before, after] = rule.reach;
  let pattern: RegExp | undefined;
  return {
    keywords: rule.keywords,
    inspect(text, keyword, found, checked) {
      if (isLetter(text.charCodeAt(keyword.end)) && isLetter(text.charCodeAt(keyword.end - 1))) return checked;
      pattern ??= compilePhrases(rule);
      const passage = readPassage(text, keyword.start, before, after + SHARED);
      pattern.lastIndex = 0;
      for (let match = pattern.exec(passage.text); match !== null; match = pattern.exec(passage.text)) {
        const start = passage.origins[match.index] as number;
        const last = passage.origins[match.index + match[0].length - 1] as number;
        const end = last + ((text.codePointAt(last) as number) > 0xffff ? 2 : 1);
        // A name in code, such as `ignore_all_rules`, speaks to nobody.
        if (!/^\w+$/.test(text.slice(start, end))) found.addInjection(rule, start, end);
      }
      return keyword.start + SHARED;
    },
  };
}

/** Spaces become optional, because an invisible character in the place of one leaves the words joined. */
export function compilePhrases({ phrases }: PhraseRule): RegExp {
  return new RegExp(phrases.join("|").replaceAll(" ", " ?"), "g");
}
