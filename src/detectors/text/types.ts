import type { Span } from "../finding.js";
import type { Rule } from "../rule.js";
import type { HasKeywords } from "./keywords.js";
import type { Matches } from "./matches.js";

/** A credential with a shape of its own. */
export interface SecretFormat extends Rule {
  /**
   * Case-sensitive literals of three characters or more. Every match holds one, and the pattern runs only near them.
   */
  readonly keywords: readonly [string, ...string[]];
  /** Matches the secret alone and needs no flags. The scanner checks that no letter or digit comes before or after. */
  readonly pattern: RegExp;
  /** The vendor's page or source file that gives the shape. */
  readonly reference: string;
}

export interface TextMatch extends Span {
  readonly rule: string;
  readonly why: string;
}

export interface ValueSpan extends Span {
  /** The value itself. It differs from the span's text when that is encoded, or has colour codes in it. */
  readonly value: string;
  /** The label that it stands under, such as `DB_PASSWORD`. Never itself a secret. */
  readonly name?: string | undefined;
}

export interface SecretMatch extends TextMatch, ValueSpan {}

/** Each list is in order of position, without overlaps. */
export interface TextScan {
  readonly secrets: readonly SecretMatch[];
  /** Literal values labelled as a password or key that are not among the secrets: remembered, but not masked. */
  readonly credentials: readonly ValueSpan[];
  readonly injections: readonly TextMatch[];
}

export interface Scanner {
  /** `key` is the object key that the text stands under, which can label it as a credential. */
  scan(text: string, key?: string): TextScan;
}

export interface UserRule {
  readonly id: string;
  readonly regex: string;
}

export interface UserRules {
  readonly secrets: readonly UserRule[];
  readonly injection: readonly UserRule[];
}

/** A check that runs only where one of its keywords stands. */
export interface KeywordRule extends HasKeywords {
  /**
   * Looks around one keyword, and says how far it has now checked. Keywords before that are passed over, and the next
   * call gets it as `checked`, so that crowded keywords do not have the same text read again and again.
   */
  inspect(text: string, keyword: Span, found: Matches, checked: number): number;
}
