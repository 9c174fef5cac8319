import type { Span } from "../finding.js";
import type { HasKeywords } from "./keywords.js";
import type { Matches } from "./matches.js";

/** A check that runs only where one of its keywords stands. */
export interface KeywordRule extends HasKeywords {
  /**
   * Looks around one keyword, and says how far it has now checked. Keywords before that are passed over, and the next
   * call gets it as `checked`, so that crowded keywords do not have the same text read again and again.
   */
  inspect(text: string, keyword: Span, found: Matches, checked: number): number;
}
